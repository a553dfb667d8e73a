//! A plan as text, for `EXPLAIN`. Columns are `#id`; each scan shows which are which.

use super::{Aggregate, Expr, Node, Op, Plan, Query, SortKey, Var, WindowFunction};
use crate::batch::Value;
use crate::function::Call;

impl Query {
    /// A line for each step, above the steps that feed it.
    pub fn explain(&self) -> Vec<String> {
        let mut lines = Vec::new();
        describe(&self.plan, 0, &mut lines);
        for (number, subquery) in self.subqueries.iter().enumerate() {
            lines.push(format!("Subquery {number}"));
            describe(subquery, 1, &mut lines);
        }
        lines
    }
}

fn describe(plan: &Plan, indent: usize, lines: &mut Vec<String>) {
    let line = match &*plan.node {
        Node::Scan { name, table, indices } => {
            let known = table.columns();
            let columns: Vec<_> = plan.columns.iter().zip(indices).collect();
            let columns =
                list(&columns, |(to, index)| format!("{} = {}", var(to), known[**index].field.name));
            format!("Scan {name} [{columns}]")
        }
        Node::Values(batch) => format!("Values, {} rows", batch.rows),
        Node::Range { count, .. } => format!("Range, {count} rows"),
        Node::Compute { input, expressions } if expressions.is_empty() => {
            return describe(input, indent, lines);
        }
        Node::Compute { expressions, .. } => {
            format!("Compute [{}]", list(expressions, |(id, value)| format!("#{id} = {}", expr(value))))
        }
        Node::Filter { predicate, .. } => format!("Filter {}", expr(predicate)),
        Node::Tally { name, .. } => format!("Tally {name}"),
        Node::Explode { array, element, .. } => format!("Explode #{element} = {}", var(array)),
        Node::Aggregate { keys, aggregates, .. } => {
            let aggregates = list(aggregates, |(to, value)| format!("{} = {}", var(to), aggregate(value)));
            format!("Aggregate [{aggregates}] by [{}]", list(keys, var))
        }
        Node::Window { partition, order, functions, .. } => {
            let functions = list(functions, |(to, value)| format!("{} = {}", var(to), window(value)));
            format!("Window [{functions}] by [{}] in order [{}]", list(partition, var), list(order, key))
        }
        Node::Join(join) => {
            let keys = join.keys.iter().map(|(left, right)| format!("{} = {}", var(left), var(right)));
            let conditions: Vec<_> = keys.chain(join.condition.iter().map(expr)).collect();
            format!("{:?} join [{}]", join.kind, conditions.join(", "))
        }
        Node::Union(_) => format!("Union [{}]", list(&plan.columns, var)),
        Node::Sort { keys, limit: Some(limit), .. } => format!("Top {limit} [{}]", list(keys, key)),
        Node::Sort { keys, .. } => format!("Sort [{}]", list(keys, key)),
        Node::Limit { offset, limit: Some(limit), .. } => format!("Limit {limit} after {offset}"),
        Node::Limit { offset, .. } => format!("Skip {offset}"),
        Node::Shared { .. } => "Once".into(),
    };
    lines.push("  ".repeat(indent) + &line);
    plan.node.inputs().into_iter().for_each(|input| describe(input, indent + 1, lines));
}

fn list<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}

fn var(var: &Var) -> String {
    format!("#{}", var.id)
}

fn key(key: &SortKey) -> String {
    var(&key.column) + if key.descending { " desc" } else { "" }
}

fn aggregate(aggregate: &Aggregate) -> String {
    let distinct = if aggregate.distinct { "distinct " } else { "" };
    format!("{:?}({distinct}{})", aggregate.kind, list(&aggregate.arguments, var))
}

fn window(function: &WindowFunction) -> String {
    match function {
        WindowFunction::Aggregate(value, _) => aggregate(value),
        WindowFunction::Shift { value, offset, .. } => format!("Shift({}, {offset})", var(value)),
        ranking => format!("{ranking:?}"),
    }
}

fn expr(value: &Expr) -> String {
    let name = match &value.op {
        Op::Column(id) => return format!("#{id}"),
        Op::Literal(Value::String(text)) => return format!("{text:?}"),
        Op::Literal(Value::Bigint(number)) => return number.to_string(),
        Op::Literal(other) => return format!("{other:?}"),
        Op::Scalar(number) => return format!("subquery {number}"),
        Op::In(number) => return format!("{} in subquery {number}", list(&value.arguments, expr)),
        Op::Call(Call { name, target: Some(target), .. }) => {
            return format!("{name}({} as {target})", list(&value.arguments, expr));
        }
        Op::Call(call) => call.name,
        Op::And => "and",
        Op::Or => "or",
        Op::Not => "not",
        Op::IsNull => "isnull",
        Op::Case => "case",
        Op::Coalesce => "coalesce",
    };
    format!("{name}({})", list(&value.arguments, expr))
}
