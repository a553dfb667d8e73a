//! The value of a window function for each row of some sorted partitions.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};

use crate::batch::{self, Batch, Type};
use crate::error::Result;
use crate::exec::aggregate::over_frames;
use crate::exec::sorter::Sorter;
use crate::exec::stream::positions;
use crate::job::Job;
use crate::plan::{Frame, SortKey, Var, WindowFunction};

pub struct Partitions<'a> {
    pub job: &'a Job,
    pub batch: &'a Batch,
    pub columns: &'a [Var],
    pub order: &'a [SortKey<usize>],
    /// Where each partition starts, and the end of the last.
    pub starts: &'a [u32],
}

impl Partitions<'_> {
    pub fn compute(&self, function: &WindowFunction, returns: &Type) -> Result<ArrayRef> {
        let numbers = match function {
            WindowFunction::RowNumber => self.each(|row, partition| i64::from(row - partition.start) + 1),
            WindowFunction::Rank => {
                let peers = self.peers();
                self.each(|row, partition| i64::from(peers[row as usize].start - partition.start) + 1)
            }
            WindowFunction::DenseRank => {
                let (peers, mut rank) = (self.peers(), 0);
                self.each(|row, partition| {
                    rank = if row == partition.start {
                        1
                    } else {
                        rank + i64::from(peers[row as usize].start == row)
                    };
                    rank
                })
            }
            WindowFunction::Ntile(tiles) => self.each(|row, partition| {
                // The first tiles are a row larger than the rest.
                let (at, size, larger) =
                    ((row - partition.start) as usize, partition.len() / tiles, partition.len() % tiles);
                1 + if at < larger * (size + 1) { at / (size + 1) } else { (at - larger) / size } as i64
            }),
            WindowFunction::Shift { value, offset, default } => {
                let both = self.arguments([value, default]);
                let rows = self.each(|row, partition| {
                    let other = u32::try_from(i64::from(row).saturating_add(*offset)).ok();
                    other.filter(|other| partition.contains(other)).unwrap_or(both.rows as u32 + row)
                });
                return batch::take(&batch::concat(&both.columns, returns)?, &rows.into());
            }
            WindowFunction::Aggregate(aggregate, frame) => {
                let arguments = self.arguments(&aggregate.arguments);
                return over_frames(aggregate, returns, &arguments, &self.frames(*frame), self.job);
            }
        };
        Ok(Arc::new(Int64Array::from(numbers)))
    }

    fn arguments<'v>(&self, arguments: impl IntoIterator<Item = &'v Var>) -> Batch {
        self.batch.select(&positions(self.columns, arguments.into_iter().map(|argument| argument.id)))
    }

    #[inline]
    fn each<T>(&self, mut value: impl FnMut(u32, Range<u32>) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.batch.rows);
        for ends in self.starts.windows(2) {
            values.extend((ends[0]..ends[1]).map(|row| value(row, ends[0]..ends[1])));
        }
        values
    }

    /// For each row, the rows that tie with it.
    fn peers(&self) -> Vec<Range<u32>> {
        let (sorter, mut peers) = (Sorter::new(self.batch, self.order, None), 0..0);
        self.each(|row, partition| {
            if row == peers.end {
                let end = (row + 1..partition.end).find(|&other| sorter.compare(row, other).is_ne());
                peers = row..end.unwrap_or(partition.end);
            }
            peers.clone()
        })
    }

    fn frames(&self, frame: Frame) -> Vec<Range<u32>> {
        let peers = (frame.peers && (frame.start.is_some() || frame.end.is_some())).then(|| self.peers());
        self.each(|row, partition| {
            let current = peers.as_ref().map_or(row..row + 1, |peers| peers[row as usize].clone());
            let moved = |from: u32, by: i64| {
                i64::from(from).saturating_add(by).max(partition.start.into()).min(partition.end.into())
                    as u32
            };
            let start = frame.start.map_or(partition.start, |by| moved(current.start, by));
            start..frame.end.map_or(partition.end, |by| moved(current.end, by)).max(start)
        })
    }
}
