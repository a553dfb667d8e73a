//! Makes one list of distinct keys out of each thread's own.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use arrow_array::ArrayRef;
use arrow_array::types::Int64Type;
use arrow_buffer::BooleanBuffer;
use rayon::prelude::*;

use crate::batch::slots::Slots;
use crate::batch::{self, Batch, Coded, Type};
use crate::error::Result;
use crate::exec::groups::sort_by_group;
use crate::exec::index::Probe;
use crate::exec::keys::Key;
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
}

/// The distinct keys in order of first appearance and, for each thread, what its numbers have become.
pub fn merge(threads: Vec<Firsts>, types: &[Type], job: &Job) -> Result<(Batch, Vec<Vec<u32>>)> {
    let mut renumberings = vec![Vec::new(); threads.len()];
    let parts = threads.into_iter().enumerate().flat_map(|(thread, firsts)| {
        firsts.0.into_iter().map(move |(position, keys)| (position, ((thread, keys.rows), keys)))
    });
    let (owners, batches): (Vec<_>, Vec<_>) = in_order(parts).into_iter().unzip();
    let (keys, numbers) = distinct(batches, types, renumberings.len() > 1, job)?;
    let mut rest = &numbers[..];
    for (thread, rows) in owners {
        renumberings[thread].extend_from_slice(&rest[..rows]);
        rest = &rest[rows..];
    }
    Ok((keys, renumberings))
}

/// The first of each set of equal rows, and which of those each row equals.
pub fn distinct(
    batches: Vec<Batch>,
    types: &[Type],
    may_repeat: bool,
    job: &Job,
) -> Result<(Batch, Vec<u32>)> {
    job.reserve_rows(batches.iter().map(|batch| batch.rows).sum(), 16 + 16 * types.len())?;
    let keys = Batch::concat(&batches, types)?;
    drop(batches);
    if !may_repeat {
        let numbers = (0..keys.rows as u32).collect();
        return Ok((keys, numbers));
    }
    let mut numbers = originals(&keys);
    job.check()?;
    let is_first = BooleanBuffer::collect_bool(keys.rows, |row| numbers[row] as usize == row).into();
    let (firsts, ()) = rayon::join(|| keys.filter(&is_first), || count_up(&mut numbers));
    Ok((firsts?, numbers))
}

/// Turns the row of each first into its place among the firsts.
fn count_up(originals: &mut [u32]) {
    let mut count = 0;
    for row in 0..originals.len() {
        let original = originals[row] as usize;
        originals[row] = count;
        originals[row] = originals[original];
        count += u32::from(original == row);
    }
}

/// For each row, the first that equals it. Rows are dealt by hash into shares whose tables fit the cache.
fn originals(keys: &Batch) -> Vec<u32> {
    const BLOCK: usize = 1 << 16;
    const SHARES: usize = 256;
    // Within one dictionary, codes stand for their texts.
    let comparable = |column: &ArrayRef| match Coded::of(column) {
        Some(coded) => Arc::new(coded.codes.unary::<_, Int64Type>(i64::from)),
        None => column.clone(),
    };
    let keys = Batch { columns: keys.columns.iter().map(comparable).collect(), rows: keys.rows };
    let deal = |start: usize| {
        let hashes = Probe::new(&keys.slice(start, BLOCK.min(keys.rows - start))).hashes;
        let (rows, starts) = sort_by_group(&hashes.iter().map(|hash| hash >> 24).collect::<Vec<_>>(), SHARES);
        (rows.iter().map(|&row| (hashes[row as usize], start as u32 + row)).collect::<Vec<_>>(), starts)
    };
    let blocks: Vec<_> = (0..keys.rows).into_par_iter().step_by(BLOCK).map(deal).collect();
    let columns: Vec<_> = keys.columns.iter().map(Key::new).collect();
    let same = |a: u32, b: u32| columns.iter().all(|key| key.same(a as usize, key, b as usize));
    let originals: Vec<_> = (0..keys.rows as u32).map(AtomicU32::new).collect();
    (0..SHARES).into_par_iter().for_each_init(Slots::default, |slots, share| {
        slots.clear();
        let mut firsts = Vec::new();
        for (rows, starts) in &blocks {
            for &(hash, row) in &rows[starts[share] as usize..starts[share + 1] as usize] {
                let number = slots.number(hash, |number| same(firsts[number], row));
                match firsts.get(number as usize) {
                    Some(&first) => originals[row as usize].store(first, Relaxed),
                    None => firsts.push(row),
                }
            }
        }
    });
    originals.into_iter().map(AtomicU32::into_inner).collect()
}
