//! Rewrites that make a plan cheaper and leave its rows as they are.

mod columns;
mod filters;

use std::collections::HashMap;

use super::Binder;
use super::from::LOCAL_KEY;
use crate::plan::{Node, Plan, Query};

pub fn optimize(query: &mut Query, binder: &mut Binder) {
    let mut uses = HashMap::new();
    query.walk(&mut |plan| match &*plan.node {
        // What lies below is computed once, however often this is used.
        Node::Shared { key, input } => {
            *uses.entry(key.clone()).and_modify(|uses| *uses += 1).or_insert(1) == 1
                || key.starts_with(LOCAL_KEY) && streams(input)
        }
        _ => true,
    });
    for plan in query.subqueries.iter_mut().chain([&mut query.plan]) {
        unshare(plan, &uses);
        *plan = filters::push(std::mem::replace(plan, Plan::unit()), Vec::new(), binder);
        columns::prune_below(plan);
    }
}

/// A common table expression is held only if it is used twice and is dearer to make than to read again.
fn unshare(plan: &mut Plan, uses: &HashMap<String, usize>) {
    if let Node::Shared { key, input } = &mut *plan.node
        && key.starts_with(LOCAL_KEY)
        && (uses.get(key).is_none_or(|&uses| uses < 2) || streams(input))
    {
        *plan = std::mem::replace(input, Plan::unit());
    }
    plan.node.inputs_mut().into_iter().for_each(|input| unshare(input, uses));
}

/// Whether a plan only passes rows along from a table or from rows that are held anyway.
fn streams(plan: &Plan) -> bool {
    match &*plan.node {
        Node::Aggregate { .. } | Node::Window { .. } | Node::Sort { .. } | Node::Join(_) => false,
        Node::Shared { .. } => true,
        node => node.inputs().into_iter().all(streams),
    }
}
