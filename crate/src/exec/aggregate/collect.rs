//! Aggregates that need all of a group's values: `collect_list`, `collect_set` and `percentile`.

use std::any::Any;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use arrow_array::{ArrayRef, Float64Array, ListArray};
use arrow_buffer::OffsetBuffer;
use arrow_schema::Field;

use super::accumulator::{Accumulator, Rows, own_kind};
use crate::batch::{self, Type};
use crate::error::Result;
use crate::exec::evaluate::not_null;
use crate::exec::groups::sort_by_group;
use crate::exec::stream::{Position, in_order};
use crate::plan::{Aggregate, AggregateKind};

pub(super) struct Collect {
    kind: AggregateKind,
    ty: Type,
    /// Values, and the group of each.
    parts: Vec<(Position, (ArrayRef, Vec<u32>))>,
}

impl Collect {
    pub fn new(aggregate: &Aggregate) -> Self {
        Self { kind: aggregate.kind, ty: aggregate.arguments[0].ty.clone(), parts: Vec::new() }
    }
}

impl Accumulator for Collect {
    fn update(&mut self, rows: Rows) {
        // Nulls go to group 0, and the real groups one further up.
        let present = not_null(&rows.columns[0]);
        let ids =
            rows.ids.iter().zip(&present).map(|(id, present)| if present { id + 1 } else { 0 }).collect();
        self.parts.push((rows.position, (batch::compact(&rows.columns[0]), ids)));
    }

    fn merge(&mut self, other: Box<dyn Any>, renumbering: &[u32], _: usize) {
        let mut parts = own_kind::<Self>(other).parts;
        for id in parts.iter_mut().flat_map(|(_, (_, ids))| ids).filter(|id| **id > 0) {
            *id = renumbering[*id as usize - 1] + 1;
        }
        self.parts.append(&mut parts);
    }

    fn finish(self: Box<Self>, groups: usize) -> Result<ArrayRef> {
        let (columns, ids): (Vec<_>, Vec<_>) = in_order(self.parts).into_iter().unzip();
        let (mut rows, starts) = sort_by_group(&ids.concat(), groups + 1);
        rows.drain(..starts[1] as usize);
        let values = batch::plain(&batch::take(&batch::concat(&columns, &self.ty)?, &rows.into())?);
        let offsets = OffsetBuffer::<i32>::from_lengths(
            starts[1..].windows(2).map(|ends| (ends[1] - ends[0]) as usize),
        );
        let AggregateKind::Percentile(fraction) = self.kind else {
            let field = Arc::new(Field::new_list_field(self.ty.arrow(), true));
            return Ok(Arc::new(ListArray::new(field, offsets, values, None)));
        };
        let mut values = values.as_primitive::<Float64Type>().values().to_vec();
        let group = |ends: &[i32]| percentile(&mut values[ends[0] as usize..ends[1] as usize], fraction);
        Ok(Arc::new(offsets.windows(2).map(group).collect::<Float64Array>()))
    }
}

/// Interpolates between the two nearest values, as Spark does.
fn percentile(values: &mut [f64], fraction: f64) -> Option<f64> {
    let place = values.len().checked_sub(1)? as f64 * fraction;
    let order = |a: &f64, b: &f64| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan()));
    let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, order);
    Some(match above.iter().copied().min_by(order) {
        Some(high) if place.fract() > 0.0 && high != low => {
            (place.ceil() - place) * low + place.fract() * high
        }
        _ => low,
    })
}
