//! `ORDER BY`. With a small `LIMIT`, each thread keeps only its best rows.

use arrow_array::UInt32Array;

use super::BATCH_ROWS;
use super::sorter::Sorter;
use super::store::gather;
use super::stream::{Consumer, Position, Stream, in_order};
use crate::batch::{Batch, Type};
use crate::error::Result;
use crate::plan::SortKey;

pub fn compile<'a>(input: Stream<'a>, keys: &[SortKey], limit: Option<usize>) -> Result<Stream<'a>> {
    let (executor, columns, types) = (input.executor, input.columns.clone(), input.types());
    let keys: Vec<_> = keys.iter().map(|key| key.with(input.position(&key.column))).collect();
    let batch = match limit {
        Some(limit) => {
            let new = || Best { keys: &keys, types: &types, limit, parts: Vec::new(), rows: 0 };
            Batch::concat(&in_order(input.drive(&new)?.into_iter().flat_map(|best| best.parts)), &types)?
        }
        None => gather(input)?,
    };
    executor.job.reserve_rows(batch.rows, 32)?;
    let mut order: Vec<_> = (0..batch.rows as u32).collect();
    Sorter::new(&batch, &keys, Some(executor.job)).sort(&mut order);
    executor.job.check()?;
    order.truncate(limit.unwrap_or(usize::MAX));
    let order = UInt32Array::from(order);
    Ok(Stream::ranges(executor, columns, order.len(), move |offset, rows| {
        // Copying scattered text in one tight loop lets its cache misses overlap.
        Ok(batch.take(&order.slice(offset, rows))?.compact())
    }))
}

/// A thread's candidates, still in stream order so that ties fall the same way on any number of threads.
struct Best<'a> {
    keys: &'a [SortKey<usize>],
    types: &'a [Type],
    limit: usize,
    parts: Vec<(Position, Batch)>,
    rows: usize,
}

impl Consumer for Best<'_> {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()> {
        let batch = match batch.rows > self.limit {
            true => batch.take(&self.winners(&batch).into())?,
            false => batch,
        };
        self.rows += batch.rows;
        self.parts.push((position, batch.compact()));
        if self.rows > self.limit.saturating_mul(2).max(BATCH_ROWS) { self.thin() } else { Ok(()) }
    }
}

impl Best<'_> {
    /// The best `limit` rows of a batch that has more, ascending.
    fn winners(&self, batch: &Batch) -> Vec<u32> {
        let mut all: Vec<_> = (0..batch.rows as u32).collect();
        let mut rows = Sorter::new(batch, self.keys, None).best(&mut all, self.limit).to_vec();
        rows.sort_unstable();
        rows
    }

    fn thin(&mut self) -> Result<()> {
        let (positions, batches): (Vec<_>, Vec<_>) = std::mem::take(&mut self.parts).into_iter().unzip();
        let winners = self.winners(&Batch::concat(&batches, self.types)?);
        let (mut rest, mut start) = (&winners[..], 0);
        for (position, batch) in positions.into_iter().zip(batches) {
            let (own, end);
            end = start + batch.rows as u32;
            (own, rest) = rest.split_at(rest.partition_point(|&row| row < end));
            if !own.is_empty() {
                let own: Vec<_> = own.iter().map(|row| row - start).collect();
                self.parts.push((position, batch.take(&own.into())?.compact()));
            }
            start = end;
        }
        self.rows = self.limit;
        Ok(())
    }
}
