//! `FROM`: tables, views, subqueries and joins.

use sqlparser::ast;

use super::expression::Clause;
use super::scope::{Name, Scope, Sight, same};
use super::statement::single;
use super::{Binder, Bound, CteList, Ctes, Definition, MAX_PLAN_DEPTH, refuse, too_complex, unsupported};
use crate::batch::Type;
use crate::error::{Error, Result, suggestion};
use crate::plan::{Expr, Join, JoinKind, Node, Op, Plan};

/// Starts the key of rows that are shared only within one query.
pub const LOCAL_KEY: &str = "#";

impl Binder<'_> {
    pub(super) fn tables(&mut self, tables: &[ast::TableWithJoins], ctes: Ctes) -> Result<Bound> {
        let Some((first, rest)) = tables.split_first() else {
            return Ok(Bound { plan: Plan::unit(), scope: Scope::default() });
        };
        rest.iter().try_fold(self.joined(first, ctes)?, |left, table| {
            let right = self.joined(table, ctes)?;
            self.join(left, right, JoinKind::Inner, &ast::JoinConstraint::None, ctes)
        })
    }

    fn joined(&mut self, table: &ast::TableWithJoins, ctes: Ctes) -> Result<Bound> {
        table.joins.iter().try_fold(self.factor(&table.relation, ctes)?, |left, join| {
            use ast::JoinOperator as Ast;
            let (kind, constraint) = match &join.join_operator {
                Ast::Join(on) | Ast::Inner(on) | Ast::CrossJoin(on) => (JoinKind::Inner, on),
                Ast::Left(on) | Ast::LeftOuter(on) => (JoinKind::Left, on),
                Ast::Right(on) | Ast::RightOuter(on) => (JoinKind::Right, on),
                Ast::FullOuter(on) => (JoinKind::Full, on),
                Ast::Semi(on) | Ast::LeftSemi(on) => (JoinKind::Semi, on),
                Ast::Anti(on) | Ast::LeftAnti(on) => (JoinKind::Anti, on),
                _ => return Err(unsupported(join.to_string().trim())),
            };
            let right = self.factor(&join.relation, ctes)?;
            self.join(left, right, kind, constraint, ctes)
        })
    }

    fn join(
        &mut self,
        left: Bound,
        right: Bound,
        kind: JoinKind,
        constraint: &ast::JoinConstraint,
        ctes: Ctes,
    ) -> Result<Bound> {
        let mut scope = Scope([&left.scope.0[..], &right.scope.0[..]].concat());
        let (mut conditions, mut using) = (Vec::new(), Vec::new());
        match constraint {
            ast::JoinConstraint::On(condition) => {
                conditions.push(self.condition(condition, &mut Clause::new("ON", &scope, ctes))?)
            }
            ast::JoinConstraint::Using(names) => {
                for name in names {
                    let name = single(name)?;
                    let side = |side: &Bound| {
                        side.scope
                            .require(&[&name.value])
                            .cloned()
                            .map_err(|error| error.at(self.span(name.span)))
                    };
                    using.push([side(&left)?, side(&right)?]);
                }
            }
            ast::JoinConstraint::Natural => {
                for name in left.scope.shown() {
                    let other = right.scope.shown().find(|other| same(&other.name, &name.name));
                    using.extend(other.map(|other| [name.clone(), other.clone()]));
                }
            }
            ast::JoinConstraint::UsingAlias(..) => return Err(unsupported("An alias for USING")),
            ast::JoinConstraint::None => {}
        }
        let mut merged = Vec::new();
        for pair in &using {
            let sides = pair.iter().map(|name| Expr::column(&name.var)).collect::<Vec<_>>();
            conditions.push(self.call("=", sides.clone())?);
            merged.push(match kind {
                JoinKind::Full => self.alike(Op::Coalesce, sides)?,
                _ => sides[usize::from(kind == JoinKind::Right)].clone(),
            });
            let is_key =
                |name: &&mut Name| pair.iter().any(|key| key.var == name.var && key.name == name.name);
            scope.0.iter_mut().filter(is_key).for_each(|name| name.sight = Sight::Qualified);
        }
        let mut columns = left.plan.columns.clone();
        match kind.pairs() {
            true => columns.extend(right.plan.columns.iter().cloned()),
            false => scope.0.truncate(left.scope.0.len()),
        }
        let join = Join {
            left: left.plan,
            right: right.plan,
            kind,
            keys: Vec::new(),
            condition: Expr::all(conditions),
        };
        let (plan, merged) = self.compute(Plan::new(Node::Join(join), columns), merged);
        scope.0.splice(..0, using.iter().zip(merged).map(|([name, _], var)| Name::new(&name.name, var)));
        if plan.depth > MAX_PLAN_DEPTH { Err(too_complex()) } else { Ok(Bound { plan, scope }) }
    }

    fn factor(&mut self, factor: &ast::TableFactor, ctes: Ctes) -> Result<Bound> {
        let (mut bound, alias) = match factor {
            ast::TableFactor::Table {
                name,
                alias,
                args,
                with_hints,
                version,
                with_ordinality,
                partitions,
                sample,
                ..
            } => {
                refuse(&[
                    (sample.is_some(), "TABLESAMPLE"),
                    (*with_ordinality, "WITH ORDINALITY"),
                    (version.is_some() || !partitions.is_empty(), "A version or partition after a table"),
                    (args.is_some() && !with_hints.is_empty(), "WITH after a function"),
                ])?;
                let name = single(name)?;
                let bound = match args {
                    Some(arguments) => self.table_function(&name.value, &arguments.args),
                    None => self.named(&name.value, &reading_options(with_hints)?, ctes),
                };
                let mut bound = bound.map_err(|error| error.at(self.span(name.span)))?;
                bound.scope.0.iter_mut().for_each(|column| column.table = Some(name.value.clone()));
                (bound, alias)
            }
            ast::TableFactor::Derived { lateral, subquery, alias, sample } => {
                refuse(&[(*lateral, "A LATERAL subquery"), (sample.is_some(), "TABLESAMPLE")])?;
                (self.query(subquery, ctes)?, alias)
            }
            ast::TableFactor::NestedJoin { table_with_joins, alias } => {
                (self.joined(table_with_joins, ctes)?, alias)
            }
            ast::TableFactor::Pivot { .. } => return Err(unsupported("PIVOT")),
            ast::TableFactor::Unpivot { .. } => return Err(unsupported("UNPIVOT")),
            other => return Err(unsupported(format!("{other} in FROM"))),
        };
        if let Some(alias) = alias {
            self.alias(&mut bound.scope, alias)?;
        }
        Ok(bound)
    }

    fn alias(&self, scope: &mut Scope, alias: &ast::TableAlias) -> Result<()> {
        scope.0.retain(|name| name.sight != Sight::Qualified);
        scope.0.iter_mut().for_each(|name| name.table = Some(alias.name.value.clone()));
        self.rename(scope, &alias.columns.iter().map(|column| &column.name).collect::<Vec<_>>())
    }

    fn named(&mut self, name: &str, options: &[(String, String)], ctes: Ctes) -> Result<Bound> {
        let lists = || std::iter::successors(ctes, |list| list.outer);
        for list in lists() {
            if let Some(at) = list.own.iter().rposition(|cte| same(&cte.alias.name.value, name)) {
                refuse(&[(!options.is_empty(), "WITH after a common table expression")])?;
                return self.cte(list, at);
            }
        }
        let folded = name.to_lowercase();
        let Some((definition, key)) = self.catalog.find(&folded, options)? else {
            let mut names = self.catalog.names();
            names.extend(lists().flat_map(|list| list.own).map(|cte| cte.alias.name.value.clone()));
            let advice = match suggestion(name, names.iter().map(String::as_str)) {
                _ if names.is_empty() => " No files have been given.".into(),
                near if near.is_empty() => format!(" The tables are {}.", names.join(", ")),
                near => near,
            };
            return Err(Error::query(format!("There is no table {name}.{advice}")));
        };
        let bound = match definition {
            Definition::Table(table) => {
                let name = |column: crate::table::Column| Name {
                    sight: if column.hidden { Sight::Hidden } else { Sight::Shown },
                    doubt: column.doubt,
                    ..Name::new(column.field.name, self.var(column.field.ty))
                };
                let scope = Scope(table.columns().into_iter().map(name).collect());
                Bound::new(Node::Scan { name: folded, table, indices: (0..scope.0.len()).collect() }, scope)
            }
            Definition::View(view) => {
                let outer = self.source.replace(view.clone());
                let bound = self.view(&view)?;
                self.source = outer;
                self.views.push(view);
                bound
            }
        };
        Ok(key.into_iter().filter(|key| self.catalog.can_keep(key)).fold(bound, Bound::shared))
    }

    fn cte(&mut self, list: &CteList, at: usize) -> Result<Bound> {
        let cte = &list.own[at];
        let mut bound = self.query(&cte.query, Some(&CteList { own: &list.own[..at], ..*list }))?;
        self.alias(&mut bound.scope, &cte.alias)?;
        let name = &cte.alias.name.value;
        let labels = self.source.as_deref().map_or(self.labels, |view| &view.labels);
        if let Some(measure) = labels.tallies.get(name) {
            let measure = measure.as_ref().map(|measure| bound.scope.require(&[measure])).transpose()?;
            let measure = measure.filter(|name| name.var.ty == Type::Bigint).map(|name| name.var.id);
            bound.plan = bound.plan.then([], |input| Node::Tally { input, name: name.clone(), measure });
        }
        Ok(bound.shared(
            labels
                .kept
                .get(name)
                .filter(|key| self.catalog.can_keep(key))
                .cloned()
                .unwrap_or_else(|| format!("{LOCAL_KEY}{cte:p}")),
        ))
    }

    fn table_function(&mut self, name: &str, arguments: &[ast::FunctionArg]) -> Result<Bound> {
        let arguments = super::call::plain_arguments(arguments)?;
        if !name.eq_ignore_ascii_case("range") {
            let arguments =
                arguments.iter().map(|argument| self.standalone(argument, "FROM")).collect::<Result<_>>()?;
            let generator = self
                .generator(&name.to_lowercase(), arguments)?
                .ok_or_else(|| unsupported(format!("{name}() in FROM")))?;
            let scope = Scope(generator.names(&[])?);
            return Ok(Bound { plan: self.explode(Plan::unit(), generator), scope });
        }
        let numbers = arguments
            .iter()
            .map(|argument| self.whole(argument, "An argument of range"))
            .collect::<Result<Vec<_>>>()?;
        let (start, end, step) = match numbers[..] {
            [end] => (0, end, 1),
            [start, end] => (start, end, 1),
            [start, end, step] if step != 0 => (start, end, step),
            _ => return Err(Error::query("range takes an end, or a start, an end and a step other than 0.")),
        };
        let distance = (i128::from(end) - i128::from(start)) * i128::from(step.signum());
        let count = (distance.max(0) as u128).div_ceil(step.unsigned_abs().into());
        let count = usize::try_from(count)
            .map_err(|_| Error::query(format!("A range of {count} numbers is too long.")))?;
        Ok(Bound::new(
            Node::Range { start, step, count },
            Scope(vec![Name::new("id", self.var(Type::Bigint))]),
        ))
    }
}

/// Those in `FROM sales WITH (types = 'text')`.
fn reading_options(hints: &[ast::Expr]) -> Result<Vec<(String, String)>> {
    let word = |expr: &ast::Expr| match expr {
        ast::Expr::Identifier(name) => Some(name.value.clone()),
        ast::Expr::Value(value) => value.value.clone().into_string().or_else(|| Some(value.to_string())),
        _ => None,
    };
    let option = |hint: &ast::Expr| {
        let ast::Expr::BinaryOp { left, op: ast::BinaryOperator::Eq, right } = hint else { return None };
        word(left).zip(word(right))
    };
    let wrong = || Error::query("Reading options follow a table like this: WITH (types = 'text').");
    hints.iter().map(|hint| option(hint).ok_or_else(wrong)).collect()
}

impl Bound {
    fn shared(self, key: String) -> Self {
        let mut seen = std::collections::HashSet::new();
        let columns =
            self.scope.0.iter().map(|name| name.var.clone()).filter(|var| seen.insert(var.id)).collect();
        Self {
            plan: self.plan.select(columns).then([], |input| Node::Shared { input, key }),
            scope: self.scope,
        }
    }
}
