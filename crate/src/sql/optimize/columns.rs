//! Drops the columns that nothing uses, so that they are never decoded, computed or copied.

use std::collections::HashSet;

use crate::plan::{Expr, Id, Node, Plan, Var};

fn prune(plan: &mut Plan, needed: &HashSet<Id>) {
    let mut seen = HashSet::new();
    let kept: Vec<_> =
        plan.columns.iter().map(|column| needed.contains(&column.id) && seen.insert(column.id)).collect();
    match &mut *plan.node {
        Node::Range { .. } => return,
        Node::Scan { indices, .. } => retain(indices, &kept),
        Node::Values(batch) => retain(&mut batch.columns, &kept),
        Node::Union(inputs) => inputs.iter_mut().for_each(|input| retain(&mut input.columns, &kept)),
        _ => {}
    }
    retain(&mut plan.columns, &kept);
    prune_below(plan);
}

/// Keeps the plan's own columns as they are.
pub fn prune_below(plan: &mut Plan) {
    let ids = |columns: &[Var]| columns.iter().map(|column| column.id).collect::<Vec<_>>();
    let mut needed: HashSet<_> = ids(&plan.columns).into_iter().collect();
    match &mut *plan.node {
        Node::Scan { .. } | Node::Values(_) | Node::Range { .. } | Node::Limit { .. } => {}
        Node::Union(inputs) => return inputs.iter_mut().for_each(prune_below),
        Node::Shared { input, .. } => return prune_below(input),
        Node::Compute { expressions, .. } => {
            expressions.retain(|(id, _)| needed.contains(id));
            needed.extend(expressions.iter().flat_map(|(_, expr)| expr.ids()));
        }
        Node::Filter { predicate, .. } => needed.extend(predicate.ids()),
        Node::Tally { measure, .. } => needed.extend(*measure),
        Node::Explode { array, .. } => needed.extend([array.id]),
        Node::Aggregate { keys, aggregates, .. } => {
            aggregates.retain(|(column, _)| needed.contains(&column.id));
            needed.extend(
                ids(keys)
                    .into_iter()
                    .chain(aggregates.iter().flat_map(|(_, aggregate)| ids(&aggregate.arguments))),
            );
        }
        Node::Window { partition, order, functions, .. } => {
            functions.retain(|(column, _)| needed.contains(&column.id));
            needed.extend(ids(partition).into_iter().chain(order.iter().map(|key| key.column.id)));
            for (_, function) in functions {
                function.map(|column| needed.insert(column.id));
            }
        }
        Node::Join(join) => {
            needed.extend(join.keys.iter().flat_map(|(left, right)| [left.id, right.id]));
            needed.extend(join.condition.iter().flat_map(Expr::ids));
        }
        Node::Sort { keys, .. } => needed.extend(keys.iter().map(|key| key.column.id)),
    }
    plan.node.inputs_mut().into_iter().for_each(|input| prune(input, &needed));
}

fn retain<T>(items: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    items.retain(|_| kept.next() == Some(&true));
}
