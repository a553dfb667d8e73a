//! Aggregate calls, and the grouping that they stand in.

use super::call::{Written, wrong_count};
use super::expression::{Clause, doubt};
use super::scope::Scope;
use super::{Added, Binder, refuse};
use crate::batch::{Type, Value};
use crate::error::{Error, Result};
use crate::plan::{Aggregate, AggregateKind as Kind, Expr, Id, Node, Op, Plan, Var};

pub(super) fn kind(name: &str) -> Option<Kind> {
    Some(match name {
        "count" => Kind::Count,
        "count_if" => Kind::CountIf,
        "bit_or" => Kind::BitOr,
        "sum" => Kind::Sum,
        "avg" | "mean" => Kind::Avg,
        "stddev" | "stddev_samp" | "std" | "stddev_pop" | "variance" | "var_samp" | "var_pop" => {
            Kind::Variance { sample: !name.ends_with("pop"), root: name.starts_with("std") }
        }
        "min" | "max" | "min_by" | "max_by" => Kind::Extreme { greatest: name.starts_with("max") },
        "first" | "first_value" | "any_value" | "last" | "last_value" => {
            Kind::Edge { last: name.starts_with("last"), ignore_nulls: false }
        }
        "percentile" | "median" => Kind::Percentile(0.5),
        "collect_list" | "array_agg" | "collect_set" => Kind::Collect,
        _ => return None,
    })
}

/// What can be seen once rows are grouped.
pub struct Grouping {
    keys: Vec<(Expr, Var)>,
    others: Vec<Id>,
}

impl Grouping {
    /// Makes an expression use the keys' columns. `fault` says what is wrong with any other column.
    pub fn rewrite(&self, expr: &mut Expr, scope: &Scope, fault: &str) -> Result<()> {
        if let Some((_, key)) = self.keys.iter().find(|(key, _)| key == expr && key.constant().is_none()) {
            *expr = Expr::column(key).covering(expr.span.take());
            return Ok(());
        }
        match expr.op {
            Op::Column(id) if !self.others.contains(&id) => {
                let name = scope.0.iter().find(|name| name.var.id == id).map_or("This", |name| &name.name);
                Err(Error::query(format!("{name} {fault}.")).at(expr.span.clone()))
            }
            _ => expr.arguments.iter_mut().try_for_each(|argument| self.rewrite(argument, scope, fault)),
        }
    }
}

impl Binder<'_> {
    pub(super) fn aggregate_function(&mut self, written: &Written, clause: &mut Clause) -> Result<Expr> {
        let Some(found) = &clause.found else {
            let advice = if clause.name == "WHERE" { " Use HAVING." } else { "" };
            return Err(Error::query(format!(
                "The aggregate {} cannot stand in {}.{advice}",
                written.name, clause.name
            )));
        };
        let late = found.ids();
        let mut inner = Clause {
            aliases: clause.aliases.clone(),
            depth: clause.depth,
            ..Clause::new("another aggregate", clause.scope, clause.ctes)
        };
        let (aggregate, ty) = self.aggregate(written, &mut inner)?;
        refuse(&[(
            aggregate.arguments.iter().flat_map(Expr::ids).any(|id| late.contains(&id)),
            "An aggregate of an aggregate",
        )])?;
        let aggregates = &mut clause.found.get_or_insert_default().aggregates;
        if let Some((known, _)) = aggregates.iter().find(|(_, known)| *known == aggregate) {
            return Ok(Expr::column(known));
        }
        let var = self.var(ty);
        aggregates.push((var.clone(), aggregate));
        Ok(Expr::column(&var))
    }

    /// An aggregate and its type.
    pub(super) fn aggregate(
        &mut self,
        written: &Written,
        clause: &mut Clause,
    ) -> Result<(Aggregate<Expr>, Type)> {
        let name = written.name.as_str();
        let mut kind = kind(name).ok_or_else(|| Error::query(format!("{name} is not a window function.")))?;
        let mut arguments = self.exprs(written.arguments.iter().copied(), clause)?;
        let expected = match name {
            "count" => 0..=usize::MAX,
            "min_by" | "max_by" | "percentile" => 2..=2,
            _ => 1..=1 + usize::from(matches!(kind, Kind::Edge { .. })),
        };
        if !expected.contains(&arguments.len()) {
            return Err(wrong_count(name, arguments.len()));
        }
        self.settle_options(&mut kind, &mut arguments, written)?;
        let ty = match kind {
            Kind::Count => Type::Bigint,
            Kind::CountIf => {
                arguments[0] = self.truth(arguments[0].clone())?;
                Type::Bigint
            }
            Kind::BitOr => {
                let value = arguments.remove(0);
                if !matches!(value.ty, Type::Bigint | Type::Null) {
                    return Err(Error::query(format!(
                        "{name} needs whole numbers, and this is {}.",
                        value.ty
                    ))
                    .at(value.span));
                }
                arguments.push(self.coerce(value, &Type::Bigint)?);
                Type::Bigint
            }
            Kind::Sum | Kind::Avg | Kind::Variance { .. } | Kind::Percentile(_) => {
                let value = arguments.remove(0);
                let ty = match (&value.ty, kind) {
                    (Type::Bigint, Kind::Sum | Kind::Avg) => Type::Bigint,
                    (Type::Bigint | Type::Double | Type::String | Type::Null, _) => Type::Double,
                    (other, _) => {
                        return Err(Error::query(format!("{name} needs numbers, and this is {other}."))
                            .at(value.span));
                    }
                };
                arguments.push(self.coerce(value, &ty)?);
                doubt(&arguments[0], clause.scope)?;
                if kind == Kind::Sum { ty } else { Type::Double }
            }
            Kind::Extreme { .. } | Kind::Edge { .. } => arguments[0].ty.clone(),
            Kind::Collect => Type::Array(Box::new(arguments[0].ty.clone())),
        };
        if kind == Kind::Count && !written.distinct {
            arguments.retain(|argument| argument.constant().is_none_or(|value| *value == Value::Null));
        }
        if let Some(filter) = written.filter {
            // Aggregates pass over a row whose last argument is null.
            refuse(&[(
                matches!(kind, Kind::Edge { ignore_nulls: false, .. }),
                &format!("FILTER after {name}, without IGNORE NULLS,"),
            )])?;
            let last = arguments.pop().unwrap_or(Expr::literal(Value::Boolean(true), Type::Boolean));
            let filter = self.condition(filter, clause)?;
            arguments.push(self.alike(Op::Case, vec![filter, last])?);
        }
        let distinct = name == "collect_set" || written.distinct && !matches!(kind, Kind::Extreme { .. });
        Ok((Aggregate { kind, arguments, distinct }, ty))
    }

    /// Moves the constant arguments into the kind.
    fn settle_options(
        &mut self,
        kind: &mut Kind,
        arguments: &mut Vec<Expr>,
        written: &Written,
    ) -> Result<()> {
        let name = &written.name;
        let is_edge = matches!(kind, Kind::Edge { .. });
        refuse(&[(written.ignore_nulls.is_some() && !is_edge, &format!("IGNORE NULLS after {name}"))])?;
        let has_option = arguments.len() == 2 && (is_edge || matches!(kind, Kind::Percentile(_)));
        let option = arguments.pop_if(|_| has_option);
        let value = option
            .as_ref()
            .map(|option| self.evaluate(option, &format!("The second argument of {name}")))
            .transpose()?;
        let wrong = |wanted: &str| {
            Error::query(format!("The second argument of {name} must be {wanted}."))
                .at(option.and_then(|option| option.span))
        };
        match (kind, value) {
            (Kind::Edge { ignore_nulls, .. }, None) => *ignore_nulls = written.ignore_nulls == Some(true),
            (Kind::Edge { ignore_nulls, .. }, Some(Value::Boolean(ignore))) => *ignore_nulls = ignore,
            (Kind::Edge { .. }, _) => return Err(wrong("true or false")),
            (Kind::Percentile(fraction), Some(Value::Double(given @ 0.0..=1.0))) => *fraction = given,
            (Kind::Percentile(fraction), Some(Value::Bigint(given @ 0..=1))) => *fraction = given as f64,
            (_, Some(_)) => return Err(wrong("a number from 0 to 1")),
            (_, None) => {}
        }
        Ok(())
    }

    /// `others` are the aggregates' columns, and those that operators above the grouping will add.
    pub(super) fn group(
        &mut self,
        plan: Plan,
        keys: Vec<Expr>,
        aggregates: Vec<(Var, Aggregate<Expr>)>,
        others: Vec<Id>,
    ) -> (Plan, Grouping) {
        let mut added = Added::default();
        let mut pairs: Vec<(Expr, Var)> = Vec::new();
        for key in keys {
            let var = added.column(self, &key);
            if pairs.iter().all(|(_, known)| known.id != var.id) {
                pairs.push((key, var));
            }
        }
        let lower = |(var, aggregate): &(Var, Aggregate<Expr>)| {
            (var.clone(), aggregate.map(|argument| added.column(self, argument)))
        };
        let aggregates: Vec<_> = aggregates.iter().map(lower).collect();
        let keys: Vec<_> = pairs.iter().map(|(_, var)| var.clone()).collect();
        let columns = keys.iter().chain(aggregates.iter().map(|(var, _)| var)).cloned().collect();
        (
            Plan::new(Node::Aggregate { input: added.onto(plan), keys, aggregates }, columns),
            Grouping { keys: pairs, others },
        )
    }
}
