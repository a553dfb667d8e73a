use std::any::Any;

use arrow_array::ArrayRef;

use super::collect::Collect;
use super::fold;
use super::pick::Pick;
use crate::batch::Type;
use crate::error::Result;
use crate::exec::stream::Position;
use crate::plan::{Aggregate, AggregateKind};

/// A batch of an aggregate's arguments.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    /// The group of each row.
    pub ids: &'a [u32],
    /// How many groups there are by now.
    pub groups: usize,
    pub columns: &'a [ArrayRef],
    pub position: Position,
}

/// One aggregate's state for many groups.
pub trait Accumulator: Any + Send {
    fn update(&mut self, rows: Rows);

    /// Takes in another of its own kind, whose group `n` is `renumbering[n]` of the `groups` here.
    fn merge(&mut self, other: Box<dyn Any>, renumbering: &[u32], groups: usize);

    fn finish(self: Box<Self>, groups: usize) -> Result<ArrayRef>;
}

/// The state for an aggregate. It is given distinct rows if it needs them.
pub fn accumulator(aggregate: &Aggregate, returns: &Type) -> Box<dyn Accumulator> {
    fold::accumulator(aggregate, returns).unwrap_or_else(|| match aggregate.kind {
        AggregateKind::Percentile(_) | AggregateKind::Collect => Box::new(Collect::new(aggregate)),
        kind => Box::new(Pick::new(kind, returns.clone())),
    })
}

pub(super) fn own_kind<A: Accumulator>(other: Box<dyn Any>) -> A {
    *other.downcast().expect("accumulators that are merged were made for one aggregate")
}
