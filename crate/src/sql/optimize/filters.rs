//! Moves conditions towards the tables, and finds the keys and the smaller side of each join.

use crate::batch::Value;
use crate::plan::{Expr, Join, JoinKind, Node, Op, Plan, Var, WindowFunction};
use crate::sql::Binder;

/// The plan, filtered by `conditions`.
pub fn push(mut plan: Plan, mut conditions: Vec<Expr>, binder: &mut Binder) -> Plan {
    let take = |input: &mut Plan| std::mem::replace(input, Plan::unit());
    let usable_below = match &mut *plan.node {
        Node::Filter { input, predicate } => {
            conditions.splice(..0, predicate.clone().conjuncts());
            return push(take(input), conditions, binder);
        }
        Node::Join(join) => {
            conditions = push_into_join(join, conditions, binder);
            return Expr::all(conditions).into_iter().fold(plan, Plan::filter);
        }
        Node::Compute { input, .. } | Node::Explode { input, .. } | Node::Sort { input, limit: None, .. } => {
            input.columns.clone()
        }
        Node::Aggregate { keys, .. } => keys.clone(),
        Node::Window { partition, functions, limit, .. } => {
            if let [(number, WindowFunction::RowNumber)] = &functions[..] {
                *limit = conditions.iter().filter_map(|condition| upper_bound(condition, number)).min();
            }
            partition.clone()
        }
        _ => Vec::new(),
    };
    // A condition may guard those after it from errors, so none overtakes another.
    let movable = conditions.iter().take_while(|condition| uses_only(condition, &usable_below)).count();
    let mut below: Vec<_> = conditions.drain(..movable).collect();
    for input in plan.node.inputs_mut() {
        *input = push(take(input), std::mem::take(&mut below), binder);
    }
    Expr::all(conditions).into_iter().fold(plan, Plan::filter)
}

/// A number that `column` does not exceed where the condition holds.
fn upper_bound(condition: &Expr, column: &Var) -> Option<usize> {
    match (&condition.op, &condition.arguments[..]) {
        (Op::Call(call), [value, Expr { op: Op::Literal(Value::Bigint(bound)), .. }])
            if matches!(call.name, "=" | "<" | "<=") && *value == Expr::column(column) =>
        {
            usize::try_from(*bound).ok()
        }
        _ => None,
    }
}

fn uses_only(expr: &Expr, columns: &[Var]) -> bool {
    let ids = expr.ids();
    !ids.is_empty() && ids.iter().all(|id| columns.iter().any(|column| column.id == *id))
}

/// Returns the conditions that have to stay above the join.
fn push_into_join(join: &mut Join, above: Vec<Expr>, binder: &mut Binder) -> Vec<Expr> {
    let (kind, sides) = (join.kind, [&join.left.columns, &join.right.columns]);
    let side_of = |expr: &Expr| sides.iter().position(|side| uses_only(expr, side));
    let keeps = [kind.keeps_left(), kind.keeps_right()];
    let mut on = join.condition.take().map_or_else(Vec::new, Expr::conjuncts);
    let (mut filters, mut keys, mut staying, mut rest) = ([vec![], vec![]], [vec![], vec![]], vec![], vec![]);
    for condition in above {
        match side_of(&condition) {
            _ if kind == JoinKind::Inner => on.push(condition),
            Some(side) if !keeps[1 - side] => filters[side].push(condition),
            _ => staying.push(condition),
        }
    }
    for condition in on {
        match (side_of(&condition), &condition.op, &condition.arguments[..]) {
            (Some(side), ..) if !keeps[side] => filters[side].push(condition),
            (None, Op::Call(call), [a, b])
                if call.name == "="
                    && a.ty == b.ty
                    && let (Some(side), Some(_)) = (side_of(a), side_of(b)) =>
            {
                keys[side].push(a.clone());
                keys[1 - side].push(b.clone());
            }
            _ => rest.push(condition),
        }
    }
    let mut columns = [vec![], vec![]];
    for (at, side) in [&mut join.left, &mut join.right].into_iter().enumerate() {
        let filtered = push(std::mem::replace(side, Plan::unit()), std::mem::take(&mut filters[at]), binder);
        (*side, columns[at]) = binder.compute(filtered, std::mem::take(&mut keys[at]));
    }
    if kind.pairs() && size(&join.right) / 2 > size(&join.left) {
        std::mem::swap(&mut join.left, &mut join.right);
        columns.reverse();
        join.kind = match kind {
            JoinKind::Left => JoinKind::Right,
            JoinKind::Right => JoinKind::Left,
            same => same,
        };
    }
    let [left, right] = columns;
    (join.keys, join.condition) = (left.into_iter().zip(right).collect(), Expr::all(rest));
    staying
}

/// A rough guess in bytes. Small inputs count as equal, so that their rows keep the order of the left.
fn size(plan: &Plan) -> u64 {
    const SMALL: u64 = 1 << 20;
    let below = || plan.node.inputs().into_iter().map(size).fold(0, u64::saturating_add);
    SMALL.max(match &*plan.node {
        Node::Scan { table, .. } => table.size(),
        Node::Range { count, .. } => (*count as u64).saturating_mul(8),
        Node::Aggregate { .. } => below() / 16,
        Node::Limit { limit: Some(rows), .. } | Node::Sort { limit: Some(rows), .. } => {
            below().min((*rows as u64).saturating_mul(64))
        }
        _ => below(),
    })
}
