//! Deals rows into partitions by the hash of their keys, so that each can be worked on alone.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float64Type, Int64Type, TimestampMicrosecondType};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray};
use arrow_buffer::NullBufferBuilder;

use super::groups::sort_by_group;
use super::store::{self, Store};
use super::stream::{Consumer, Position, Stream};
use crate::batch::{self, Batch, Coded, Type, hash};
use crate::error::Result;
use crate::plan::Var;

/// Fixed, since it decides the order of rows. More would suit the cache, but make each batch's share tiny.
const PARTITION_BITS: u32 = 6;
const PARTITIONS: usize = 1 << PARTITION_BITS;

/// The same rows, clustered by `keys`: a batch for each partition, in which rows keep their order.
pub fn cluster<'a>(input: Stream<'a>, keys: &[Var]) -> Result<Stream<'a>> {
    let (executor, columns, types) = (input.executor, input.columns.clone(), input.types());
    let positions = input.positions_of(keys);
    let dealers = input.drive(&|| Dealer { keys: &positions, store: Store::new(&types) })?;
    let dealt = store::finish(dealers.into_iter().map(|dealer| dealer.store).collect());
    let mut stream = Stream::pieces(executor, columns, PARTITIONS, move |partition| {
        let range = |starts: &[u32]| starts[partition] as usize..starts[partition + 1] as usize;
        let shares = dealt.iter().map(|(batch, starts)| (batch, range(starts)));
        let shares: Vec<_> = shares.filter(|(_, range)| !range.is_empty()).collect();
        let rows = shares.iter().map(|(_, range)| range.len()).sum();
        executor.job.reserve_rows(rows, 32 * types.len())?;
        let column = |(position, ty): (usize, _)| {
            let parts = shares.iter().map(|(batch, range)| (&batch.columns[position], range.clone()));
            join(&parts.collect::<Vec<_>>(), rows, ty)
        };
        Ok(Batch { columns: types.iter().enumerate().map(column).collect::<Result<_>>()?, rows })
    });
    stream.clustered = Some(keys.iter().map(|key| key.id).collect());
    Ok(stream)
}

/// Keeps each batch sorted by partition, with where each starts.
struct Dealer<'a> {
    keys: &'a [usize],
    store: Store<Vec<u32>>,
}

impl Consumer for Dealer<'_> {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()> {
        let batch = self.store.encode(batch);
        let mut hashes = vec![0; batch.rows];
        self.keys.iter().for_each(|&key| self.store.hash_into(&batch, key, &mut hashes));
        let partitions: Vec<_> =
            hashes.iter().map(|&hash| hash::finish(hash) >> (32 - PARTITION_BITS)).collect();
        let (rows, starts) = sort_by_group(&partitions, PARTITIONS);
        self.store.keep(position, batch.take(&rows.into())?, starts);
        Ok(())
    }
}

/// Ranges of columns, end to end. Slicing each first would allocate for every few dozen rows.
fn join(parts: &[(&ArrayRef, Range<usize>)], rows: usize, ty: &Type) -> Result<ArrayRef> {
    fn primitive<T: ArrowPrimitiveType>(
        parts: &[(&ArrayRef, Range<usize>)],
        rows: usize,
    ) -> Result<ArrayRef> {
        Ok(Arc::new(copy(parts.iter().map(|(part, range)| (part.as_primitive::<T>(), range)), rows)))
    }
    match ty {
        Type::Bigint => return primitive::<Int64Type>(parts, rows),
        Type::Double => return primitive::<Float64Type>(parts, rows),
        Type::Date => return primitive::<Date32Type>(parts, rows),
        Type::Timestamp => return primitive::<TimestampMicrosecondType>(parts, rows),
        _ => {}
    }
    if let Some((codes, dictionary)) = Coded::shared(parts.iter().map(|(part, _)| *part)) {
        let ranges = parts.iter().map(|(_, range)| range);
        return Ok(batch::coded(copy(codes.into_iter().zip(ranges), rows), dictionary.clone()));
    }
    batch::concat(
        &parts.iter().map(|(part, range)| part.slice(range.start, range.len())).collect::<Vec<_>>(),
        ty,
    )
}

fn copy<'a, T: ArrowPrimitiveType>(
    parts: impl Iterator<Item = (&'a PrimitiveArray<T>, &'a Range<usize>)>,
    rows: usize,
) -> PrimitiveArray<T> {
    let (mut values, mut nulls) = (Vec::with_capacity(rows), NullBufferBuilder::new(rows));
    for (part, range) in parts {
        values.extend_from_slice(&part.values()[range.clone()]);
        match part.nulls() {
            Some(own) => nulls.append_buffer(&own.slice(range.start, range.len())),
            None => nulls.append_n_non_nulls(range.len()),
        }
    }
    PrimitiveArray::new(values.into(), nulls.finish())
}
