//! Makes one list of distinct keys out of each thread's own.

use arrow_buffer::BooleanBuffer;
use rayon::prelude::*;

use crate::batch::{self, Batch, Type};
use crate::error::Result;
use crate::exec::index::Index;
use crate::exec::stream::{Position, in_order};
use crate::job::Job;

/// A thread's distinct keys in the order of their numbers, with where in the stream each first appeared.
#[derive(Default)]
pub struct Firsts(Vec<(Position, Batch)>);

impl Firsts {
    pub fn push(&mut self, position: Position, mut keys: Batch) {
        if keys.rows > 0 {
            // A few keys must not keep a whole chunk, or its dictionary, alive.
            keys.columns.iter_mut().for_each(|column| *column = batch::compact(&batch::plain(column)));
            self.0.push((position, keys));
        }
    }

    pub fn batches_mut(&mut self) -> impl Iterator<Item = &mut Batch> {
        self.0.iter_mut().map(|(_, batch)| batch)
    }
}

/// The distinct keys in order of first appearance and, for each thread, what its numbers have become.
pub fn merge(threads: Vec<Firsts>, types: &[Type], job: &Job) -> Result<(Batch, Vec<Vec<u32>>)> {
    let mut renumberings = vec![Vec::new(); threads.len()];
    let parts = threads.into_iter().enumerate().flat_map(|(thread, firsts)| {
        firsts.0.into_iter().map(move |(position, keys)| (position, ((thread, keys.rows), keys)))
    });
    let (owners, batches): (Vec<_>, Vec<_>) = in_order(parts).into_iter().unzip();
    job.reserve_rows(batches.iter().map(|batch| batch.rows).sum(), 32 + 16 * types.len())?;
    let mut keys = Batch::concat(&batches, types)?;
    drop(batches);
    let mut numbers: Vec<u32> = (0..keys.rows as u32).collect();
    if renumberings.len() > 1 {
        let index = Index::new(&keys, true);
        numbers.par_iter_mut().for_each(|row| *row = index.original(*row as usize));
        drop(index);
        job.check()?;
        keys =
            keys.filter(&BooleanBuffer::collect_bool(keys.rows, |row| numbers[row] as usize == row).into())?;
        let mut count = 0;
        for row in 0..numbers.len() {
            let original = numbers[row] as usize;
            numbers[row] = count;
            numbers[row] = numbers[original];
            count += u32::from(original == row);
        }
    }
    let mut rest = &numbers[..];
    for (thread, rows) in owners {
        renumberings[thread].extend_from_slice(&rest[..rows]);
        rest = &rest[rows..];
    }
    Ok((keys, renumberings))
}
