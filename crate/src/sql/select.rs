//! One `SELECT`, in the order that its clauses run.

use sqlparser::ast;

use super::call::Generator;
use super::expression::{Clause, Found};
use super::query::sort_key;
use super::scope::{Name, Scope, Sight, same};
use super::statement::single;
use super::{Binder, Bound, Ctes, refuse, unsupported};
use crate::error::{Error, Result};
use crate::plan::{Expr, Node, Plan, SortKey};

type Output = (String, Expr);

impl Binder<'_> {
    pub(super) fn select(
        &mut self,
        select: &ast::Select,
        order: Option<&ast::OrderBy>,
        ctes: Ctes,
    ) -> Result<Bound> {
        refuse(&[
            (matches!(select.distinct, Some(ast::Distinct::On(_))), "DISTINCT ON"),
            (select.top.is_some(), "TOP (use LIMIT)"),
            (select.into.is_some(), "SELECT INTO"),
            (select.exclude.is_some(), "EXCLUDE"),
            (select.prewhere.is_some(), "PREWHERE"),
            (!select.connect_by.is_empty(), "CONNECT BY"),
            (select.qualify.is_some(), "QUALIFY"),
            (select.select_modifiers.is_some() || select.value_table_mode.is_some(), "A modifier of SELECT"),
        ])?;
        let Bound { mut plan, mut scope } = self.tables(&select.from, ctes)?;
        for view in &select.lateral_views {
            plan = self.lateral_view(plan, &mut scope, view, ctes)?;
        }
        if let Some(condition) = &select.selection {
            plan = plan.filter(self.condition(condition, &mut Clause::new("WHERE", &scope, ctes))?);
        }

        let mut clause = Clause::new("SELECT", &scope, ctes);
        clause.found = Some(Found { definitions: &select.named_window, ..Found::default() });
        let mut outputs = self.outputs(&select.projection, &mut clause)?;
        let keys = self.group_keys(&select.group_by, &outputs, &mut clause)?;
        let mut having =
            self.having(select.having.as_ref(), &outputs, keys.as_deref().unwrap_or_default(), &mut clause)?;
        let mut order = self.select_order(select, order, &outputs, &mut clause)?;
        let found = clause.found.unwrap_or_default();
        let later = found.ids();
        let Found { aggregates, mut windows, mut generator, .. } = found;

        if keys.is_some() || having.is_some() || !aggregates.is_empty() {
            let grouping;
            (plan, grouping) = self.group(plan, keys.unwrap_or_default(), aggregates, later);
            let selected =
                outputs.iter_mut().map(|(_, expr)| expr).chain(order.iter_mut().map(|key| &mut key.column));
            let inner = windows
                .iter_mut()
                .flat_map(|window| &mut window.inputs)
                .chain(generator.iter_mut().map(|generator| &mut generator.array));
            for expr in selected.chain(&mut having).chain(inner) {
                grouping.rewrite(
                    expr,
                    &scope,
                    "is neither in GROUP BY nor inside an aggregate such as max() or first()",
                )?;
            }
        }
        plan = having.into_iter().fold(plan, Plan::filter);
        plan = self.windows(plan, windows);
        plan = generator.into_iter().fold(plan, |plan, generator| self.explode(plan, generator));
        if matches!(select.distinct, Some(ast::Distinct::Distinct)) {
            let grouping;
            (plan, grouping) = self.group(
                plan,
                outputs.iter().map(|(_, expr)| expr.clone()).collect(),
                Vec::new(),
                Vec::new(),
            );
            for expr in
                outputs.iter_mut().map(|(_, expr)| expr).chain(order.iter_mut().map(|key| &mut key.column))
            {
                grouping.rewrite(expr, &scope, "cannot order a SELECT DISTINCT that does not select it")?;
            }
        }
        Ok(self.finish_select(plan, &scope, outputs, order))
    }

    fn finish_select(
        &mut self,
        plan: Plan,
        input: &Scope,
        outputs: Vec<Output>,
        mut order: Vec<SortKey<Expr>>,
    ) -> Bound {
        let (plan, columns) = self.compute(plan, outputs.iter().map(|(_, expr)| expr.clone()));
        for key in &mut order {
            if let Some(at) = outputs.iter().position(|(_, expr)| *expr == key.column) {
                key.column = Expr::column(&columns[at]);
            }
        }
        let doubtful: Vec<_> = input.0.iter().filter(|name| name.doubt.is_some()).collect();
        let name = |((name, _), var): (Output, _)| {
            let doubt = doubtful.iter().find(|name| name.var == var).and_then(|name| name.doubt.clone());
            Name { doubt, ..Name::new(name, var) }
        };
        let scope = Scope(outputs.into_iter().zip(columns).map(name).collect());
        Bound { plan: self.sort(plan, order), scope }
    }

    fn outputs(&mut self, items: &[ast::SelectItem], clause: &mut Clause) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        for item in items {
            let (expr, aliases) = match item {
                ast::SelectItem::UnnamedExpr(expr) => (expr, &[][..]),
                ast::SelectItem::ExprWithAlias { expr, alias } => (expr, std::slice::from_ref(alias)),
                ast::SelectItem::ExprWithAliases { expr, aliases } => (expr, &aliases[..]),
                ast::SelectItem::Wildcard(options) => {
                    outputs.extend(self.wildcard(None, options, clause.scope)?);
                    continue;
                }
                ast::SelectItem::QualifiedWildcard(
                    ast::SelectItemQualifiedWildcardKind::ObjectName(table),
                    options,
                ) => {
                    outputs.extend(self.wildcard(Some(single(table)?), options, clause.scope)?);
                    continue;
                }
                ast::SelectItem::QualifiedWildcard(..) => return Err(unsupported(item)),
            };
            let start = outputs.len();
            if let Some(generator) = self.try_generator(expr, clause)? {
                outputs.extend(
                    generator.names(aliases)?.into_iter().map(|name| (name.name, Expr::column(&name.var))),
                );
                let earlier = clause.found.as_mut().and_then(|found| found.generator.replace(generator));
                refuse(&[(earlier.is_some(), "A second explode in one SELECT (use LATERAL VIEW)")])?;
            } else {
                refuse(&[(aliases.len() > 1, "Several names for one column")])?;
                let bound = self.expr(expr, clause)?;
                outputs.push((
                    aliases.first().map_or_else(|| default_name(expr), |alias| alias.value.clone()),
                    bound,
                ));
            }
            if !aliases.is_empty() {
                clause.aliases.extend_from_slice(&outputs[start..]);
            }
        }
        Ok(outputs)
    }

    fn wildcard(
        &self,
        table: Option<&ast::Ident>,
        options: &ast::WildcardAdditionalOptions,
        scope: &Scope,
    ) -> Result<Vec<Output>> {
        let span = self.span(options.wildcard_token.0.span);
        let others =
            options.opt_ilike.is_some() || options.opt_exclude.is_some() || options.opt_replace.is_some();
        refuse(&[(
            others || options.opt_rename.is_some() || options.opt_alias.is_some(),
            "Any option of * but EXCEPT",
        )])?;
        let mut names: Vec<_> = match table {
            Some(table) => scope
                .0
                .iter()
                .filter(|name| name.is_of(&table.value) && name.sight != Sight::Hidden)
                .collect(),
            None => scope.shown().collect(),
        };
        for except in options
            .opt_except
            .iter()
            .flat_map(|except| [&except.first_element].into_iter().chain(&except.additional_elements))
        {
            scope.require(&[&except.value]).map_err(|error| error.at(self.span(except.span)))?;
            names.retain(|name| !same(&name.name, &except.value));
        }
        match table {
            _ if !names.is_empty() => Ok(names
                .iter()
                .map(|name| (name.name.clone(), Expr::column(&name.var).covering(span.clone())))
                .collect()),
            Some(table) => {
                Err(Error::query(format!("There is no table {table} in FROM.")).at(self.span(table.span)))
            }
            None => Err(Error::query("There are no columns for * to select.").at(span)),
        }
    }

    fn lateral_view(
        &mut self,
        plan: Plan,
        scope: &mut Scope,
        view: &ast::LateralView,
        ctes: Ctes,
    ) -> Result<Plan> {
        let generator =
            self.try_generator(&view.lateral_view, &mut Clause::new("LATERAL VIEW", scope, ctes))?;
        let mut generator =
            generator.ok_or_else(|| unsupported(format!("LATERAL VIEW {}", view.lateral_view)))?;
        generator.outer |= view.outer;
        let table = &single(&view.lateral_view_name)?.value;
        scope.0.extend(
            generator
                .names(&view.lateral_col_alias)?
                .into_iter()
                .map(|name| Name { table: Some(table.clone()), ..name }),
        );
        Ok(self.explode(plan, generator))
    }

    pub(super) fn explode(&mut self, plan: Plan, generator: Generator) -> Plan {
        let added: Vec<_> = generator.columns().cloned().collect();
        let Generator { array, element, position, outer } = generator;
        let (plan, mut array) = self.compute(plan, [array]);
        let (array, position) = (array.remove(0), position.map(|position| position.id));
        plan.then(added, |input| Node::Explode { input, array, element: element.id, position, outer })
    }

    fn group_keys(
        &mut self,
        group_by: &ast::GroupByExpr,
        outputs: &[Output],
        clause: &mut Clause,
    ) -> Result<Option<Vec<Expr>>> {
        let (ast::GroupByExpr::All(modifiers) | ast::GroupByExpr::Expressions(_, modifiers)) = group_by;
        if let Some(modifier) = modifiers.first() {
            return Err(unsupported(modifier));
        }
        let late = clause.found.as_ref().map(Found::ids).unwrap_or_default();
        let is_late = |expr: &Expr| expr.ids().iter().any(|id| late.contains(id));
        let ast::GroupByExpr::Expressions(keys, _) = group_by else {
            return Ok(Some(
                outputs.iter().map(|(_, expr)| expr).filter(|expr| !is_late(expr)).cloned().collect(),
            ));
        };
        let mut own =
            Clause { aliases: clause.aliases.clone(), ..Clause::new("GROUP BY", clause.scope, clause.ctes) };
        let keys = keys
            .iter()
            .map(|key| self.expr_or_ordinal(key, outputs, &mut own))
            .collect::<Result<Vec<_>>>()?;
        match keys.iter().find(|key| is_late(key)) {
            Some(key) => Err(Error::query("GROUP BY cannot use an aggregate, a window function or explode.")
                .at(key.span.clone())),
            None => Ok((!keys.is_empty()).then_some(keys)),
        }
    }

    fn having(
        &mut self,
        condition: Option<&ast::Expr>,
        outputs: &[Output],
        keys: &[Expr],
        clause: &mut Clause,
    ) -> Result<Option<Expr>> {
        let Some(condition) = condition else { return Ok(None) };
        // A name means a column that is grouped by before it means an output.
        let is_key = |name: &str| matches!(clause.scope.find(&[name]), Ok(Some(name)) if keys.contains(&Expr::column(&name.var)));
        let aliases = outputs.iter().filter(|(name, _)| !is_key(name)).cloned().collect();
        (clause.name, clause.aliases, clause.aliases_first) = ("HAVING", aliases, true);
        let condition = self.condition(condition, clause)?;
        let is_aggregate = |id: &usize| {
            clause.found.iter().flat_map(|found| &found.aggregates).any(|(var, _)| var.id == *id)
        };
        let late = clause.found.as_ref().map(Found::ids).unwrap_or_default();
        match condition.ids().iter().any(|id| late.contains(id) && !is_aggregate(id)) {
            true => {
                Err(Error::query("HAVING cannot use a window function or explode. Filter in an outer query.")
                    .at(condition.span))
            }
            false => Ok(Some(condition)),
        }
    }

    /// There is one stream of rows, so Hive's `SORT BY` and `CLUSTER BY` order it whole. `DISTRIBUTE BY` puts
    /// equal keys together, which ordering by them first does too.
    fn select_order(
        &mut self,
        select: &ast::Select,
        order: Option<&ast::OrderBy>,
        outputs: &[Output],
        clause: &mut Clause,
    ) -> Result<Vec<SortKey<Expr>>> {
        (clause.name, clause.aliases, clause.aliases_first) = ("ORDER BY", outputs.to_vec(), true);
        let mut keys = self.order_by(order, outputs, clause)?;
        let sorted = self.sort_keys(&select.sort_by, outputs, clause)?;
        for key in select.cluster_by.iter().chain(&select.distribute_by) {
            let key = sort_key(self.expr(key, clause)?, &ast::OrderByOptions::default())?;
            keys.push(sorted.iter().find(|sorted| sorted.column == key.column).cloned().unwrap_or(key));
        }
        keys.extend(sorted);
        Ok(keys)
    }
}

fn default_name(expr: &ast::Expr) -> String {
    match expr {
        ast::Expr::Identifier(name) => name.value.clone(),
        ast::Expr::CompoundIdentifier(parts) => {
            parts.last().map(|name| name.value.clone()).unwrap_or_default()
        }
        ast::Expr::Nested(inner) => default_name(inner),
        other => other.to_string(),
    }
}
