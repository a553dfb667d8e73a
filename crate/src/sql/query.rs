//! Whole queries: `WITH`, `UNION`, `VALUES`, `ORDER BY` and `LIMIT`.

use sqlparser::ast;

use super::expression::Clause;
use super::scope::{Name, Scope};
use super::{
    Binder, Bound, CteList, Ctes, MAX_NESTING, MAX_PLAN_DEPTH, View, refuse, too_complex, unsupported,
};
use crate::batch::{Batch, Value};
use crate::error::{Error, Result};
use crate::plan::{Expr, Node, Plan, SortKey};

impl Binder<'_> {
    pub(super) fn view(&mut self, view: &View) -> Result<Bound> {
        let mut bound = self.query(&view.query, None)?;
        self.rename(&mut bound.scope, &view.columns.iter().collect::<Vec<_>>())?;
        Ok(bound)
    }

    pub(super) fn query(&mut self, query: &ast::Query, ctes: Ctes) -> Result<Bound> {
        refuse(&[
            (query.with.as_ref().is_some_and(|with| with.recursive), "WITH RECURSIVE"),
            (query.fetch.is_some(), "FETCH"),
            (!query.locks.is_empty() || query.for_clause.is_some(), "FOR"),
            (query.settings.is_some(), "SETTINGS"),
            (query.format_clause.is_some(), "FORMAT"),
            (!query.pipe_operators.is_empty(), "The pipe operator"),
        ])?;
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(too_complex());
        }
        let own = query.with.as_ref().map_or(&[][..], |with| &with.cte_tables);
        let ctes = Some(&CteList { own, outer: ctes });
        let order = query.order_by.as_ref();
        let mut bound = match &*query.body {
            ast::SetExpr::Select(select) => self.select(select, order, ctes)?,
            body => {
                let bound = self.body(body, ctes)?;
                self.order(bound, order, ctes)?
            }
        };
        if let Some(limit) = &query.limit_clause {
            bound.plan = self.limit(bound.plan, limit)?;
        }
        self.nesting -= 1;
        self.spend(100 + bound.plan.columns.len())?;
        if bound.plan.depth > MAX_PLAN_DEPTH { Err(too_complex()) } else { Ok(bound) }
    }

    fn body(&mut self, body: &ast::SetExpr, ctes: Ctes) -> Result<Bound> {
        match body {
            ast::SetExpr::Select(select) => self.select(select, None, ctes),
            ast::SetExpr::Query(query) => self.query(query, ctes),
            ast::SetExpr::Values(values) => self.values(values),
            ast::SetExpr::SetOperation { .. } => self.union(body, ctes),
            ast::SetExpr::Table(_) => Err(unsupported("TABLE as a query")),
            _ => Err(unsupported("Changing a table")),
        }
    }

    fn union(&mut self, mut body: &ast::SetExpr, ctes: Ctes) -> Result<Bound> {
        // A chain leans left. Everything up to its last plain UNION is made distinct, and the rest is added.
        let mut sides = Vec::new();
        while let ast::SetExpr::SetOperation { left, op, set_quantifier, right } = body {
            use ast::SetQuantifier::{All, Distinct, None};
            if *op != ast::SetOperator::Union || !matches!(set_quantifier, All | Distinct | None) {
                return Err(unsupported(format!("{op} {set_quantifier}").trim_end()));
            }
            sides.push((&**right, *set_quantifier != All));
            body = left;
        }
        let distinct = sides.iter().position(|(_, distinct)| *distinct).map(|at| sides.len() + 1 - at);
        let bodies = [body].into_iter().chain(sides.iter().rev().map(|(side, _)| *side));
        let mut inputs = bodies.map(|body| self.body(body, ctes)).collect::<Result<Vec<_>>>()?;
        if let Some(count) = distinct {
            let mut head = self.concatenate(inputs.drain(..count).collect())?;
            let keys = head.plan.columns.clone();
            head.plan = head.plan.then([], |input| Node::Aggregate { input, keys, aggregates: Vec::new() });
            inputs.insert(0, head);
        }
        self.concatenate(inputs)
    }

    fn concatenate(&mut self, inputs: Vec<Bound>) -> Result<Bound> {
        let columns = |input: &Bound| input.scope.shown().map(|name| Expr::column(&name.var)).collect();
        let rows = self.line_up(inputs.iter().map(columns).collect(), "side of a UNION")?;
        let name = |(name, expr): (&Name, &Expr)| Name::new(&name.name, self.var(expr.ty.clone()));
        let scope = Scope(inputs[0].scope.shown().zip(&rows[0]).map(name).collect());
        let cast = |(input, row): (Bound, Vec<_>)| {
            let (plan, columns) = self.compute(input.plan, row);
            plan.select(columns)
        };
        Ok(Bound::new(Node::Union(inputs.into_iter().zip(rows).map(cast).collect()), scope))
    }

    fn values(&mut self, values: &ast::Values) -> Result<Bound> {
        let row = |row: &ast::Parens<Vec<ast::Expr>>| {
            row.content.iter().map(|cell| self.standalone(cell, "VALUES")).collect()
        };
        let rows = values.rows.iter().map(row).collect::<Result<_>>()?;
        let rows = self.line_up(rows, "row of VALUES")?;
        let (mut scope, mut columns) = (Scope::default(), Vec::new());
        for (at, first) in rows.first().into_iter().flatten().enumerate() {
            let cells = rows
                .iter()
                .map(|row| self.evaluate(&row[at], "A cell of VALUES"))
                .collect::<Result<Vec<_>>>()?;
            columns.push(Value::column(&cells, &first.ty));
            scope.0.push(Name::new(format!("col{}", at + 1), self.var(first.ty.clone())));
        }
        Ok(Bound::new(Node::Values(Batch { columns, rows: rows.len() }), scope))
    }

    /// Casts rows of expressions so that each column has one type.
    fn line_up(&mut self, rows: Vec<Vec<Expr>>, what: &str) -> Result<Vec<Vec<Expr>>> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(other) = rows.iter().find(|row| row.len() != width) {
            return Err(Error::query(format!(
                "One {what} has {width} columns, and another has {}.",
                other.len()
            )));
        }
        let types = (0..width)
            .map(|at| self.common_type(rows.iter().map(|row| &row[at])))
            .collect::<Result<Vec<_>>>()?;
        let cast =
            |row: Vec<Expr>| row.into_iter().zip(&types).map(|(expr, ty)| self.coerce(expr, ty)).collect();
        rows.into_iter().map(cast).collect()
    }

    fn order(&mut self, bound: Bound, order: Option<&ast::OrderBy>, ctes: Ctes) -> Result<Bound> {
        let outputs: Vec<_> =
            bound.scope.shown().map(|name| (name.name.clone(), Expr::column(&name.var))).collect();
        let keys = self.order_by(order, &outputs, &mut Clause::new("ORDER BY", &bound.scope, ctes))?;
        Ok(Bound { plan: self.sort(bound.plan, keys), scope: bound.scope })
    }

    pub(super) fn order_by(
        &mut self,
        order: Option<&ast::OrderBy>,
        outputs: &[(String, Expr)],
        clause: &mut Clause,
    ) -> Result<Vec<SortKey<Expr>>> {
        let Some(order) = order else { return Ok(Vec::new()) };
        let (ast::OrderByKind::Expressions(keys), None) = (&order.kind, &order.interpolate) else {
            return Err(unsupported(order));
        };
        if let [ast::OrderByExpr { expr: ast::Expr::Identifier(name), options, with_fill: None }] = &keys[..]
            && name.value.eq_ignore_ascii_case("all")
            && !outputs.iter().any(|(output, _)| output.eq_ignore_ascii_case("all"))
            && clause.scope.find(&["all"])?.is_none()
        {
            return outputs.iter().map(|(_, expr)| sort_key(expr.clone(), options)).collect();
        }
        self.sort_keys(keys, outputs, clause)
    }

    /// A number among `keys` stands for one of the `outputs`, if there are any.
    pub(super) fn sort_keys(
        &mut self,
        keys: &[ast::OrderByExpr],
        outputs: &[(String, Expr)],
        clause: &mut Clause,
    ) -> Result<Vec<SortKey<Expr>>> {
        refuse(&[(keys.iter().any(|key| key.with_fill.is_some()), "WITH FILL")])?;
        keys.iter()
            .map(|key| sort_key(self.expr_or_ordinal(&key.expr, outputs, clause)?, &key.options))
            .collect()
    }

    pub(super) fn expr_or_ordinal(
        &mut self,
        expr: &ast::Expr,
        outputs: &[(String, Expr)],
        clause: &mut Clause,
    ) -> Result<Expr> {
        let bound = self.expr(expr, clause)?;
        let (ast::Expr::Value(_), Some(&Value::Bigint(number)), false) =
            (expr, bound.constant(), outputs.is_empty())
        else {
            return Ok(bound);
        };
        let output = usize::try_from(number - 1).ok().and_then(|at| outputs.get(at));
        let message = || {
            format!("{} {number} is not among the columns, which are 1 to {}.", clause.name, outputs.len())
        };
        output.map(|(_, expr)| expr.clone()).ok_or_else(|| Error::query(message()).at(bound.span))
    }

    pub(super) fn sort(&mut self, plan: Plan, keys: Vec<SortKey<Expr>>) -> Plan {
        if keys.is_empty() {
            return plan;
        }
        let (plan, columns) = self.compute(plan, keys.iter().map(|key| key.column.clone()));
        let keys = keys.iter().zip(columns).map(|(key, column)| key.with(column)).collect();
        plan.then([], |input| Node::Sort { input, keys, limit: None })
    }

    fn limit(&mut self, mut plan: Plan, clause: &ast::LimitClause) -> Result<Plan> {
        let (limit, offset) = match clause {
            ast::LimitClause::LimitOffset { limit, offset, limit_by } => {
                refuse(&[(!limit_by.is_empty(), "LIMIT BY")])?;
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            ast::LimitClause::OffsetCommaLimit { offset, limit } => (Some(limit), Some(offset)),
        };
        let limit = limit.map(|limit| self.count(limit, "LIMIT")).transpose()?;
        let offset = offset.map_or(Ok(0), |offset| self.count(offset, "OFFSET"))?;
        if let (Node::Sort { limit: kept @ None, .. }, Some(limit)) = (&mut *plan.node, limit) {
            *kept = Some(limit.saturating_add(offset));
            if offset == 0 {
                return Ok(plan);
            }
        }
        Ok(plan.then([], |input| Node::Limit { input, offset, limit }))
    }

    /// Gives columns the names in a list such as `t(a, b)`, if there is one.
    pub(super) fn rename(&self, scope: &mut Scope, names: &[&ast::Ident]) -> Result<()> {
        let Some(first) = names.first() else { return Ok(()) };
        let count = scope.shown().count();
        if count != names.len() {
            return Err(Error::query(format!("{} names are given for {count} columns.", names.len()))
                .at(self.span(first.span)));
        }
        scope.0 = scope
            .shown()
            .zip(names)
            .map(|(old, new)| Name { name: new.value.clone(), ..old.clone() })
            .collect();
        Ok(())
    }
}

impl Bound {
    /// A node whose columns are exactly those of `scope`.
    pub(super) fn new(node: Node, scope: Scope) -> Self {
        Self { plan: Plan::new(node, scope.0.iter().map(|name| name.var.clone()).collect()), scope }
    }
}

pub(super) fn sort_key(column: Expr, options: &ast::OrderByOptions) -> Result<SortKey<Expr>> {
    refuse(&[(matches!(options.sort, Some(ast::OrderBySort::Using(_))), "ORDER BY with USING")])?;
    let descending = matches!(options.sort, Some(ast::OrderBySort::Desc));
    Ok(SortKey { column, descending, nulls_first: options.nulls_first.unwrap_or(!descending) })
}
