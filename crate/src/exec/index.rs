//! A hash index over rows that are all known: built by every thread, and read by every thread.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;

use super::BATCH_ROWS;
use super::keys::Key;
use crate::batch::{Batch, hash};

const END: u32 = u32::MAX;

/// Rows to look up.
pub struct Probe {
    keys: Vec<Key>,
    pub hashes: Vec<u32>,
}

impl Probe {
    pub fn new(keys: &Batch) -> Self {
        let mut hashes = vec![0; keys.rows];
        let keys: Vec<_> = keys.columns.iter().map(Key::new).collect();
        keys.iter().for_each(|key| key.hash_into(&mut hashes));
        Self { keys, hashes: hashes.into_iter().map(hash::finish).collect() }
    }
}

pub struct Index {
    rows: Probe,
    /// The first row of each bucket, and the row after each row, ascending.
    heads: Vec<AtomicU32>,
    next: Vec<AtomicU32>,
}

impl Index {
    /// Rows with a null are left out, since they match nothing.
    pub fn new(keys: &Batch) -> Self {
        let slice = |offset| keys.slice(offset, BATCH_ROWS.min(keys.rows - offset));
        let mut hashes = vec![0; keys.rows];
        hashes.par_chunks_mut(BATCH_ROWS).enumerate().for_each(|(number, hashes)| {
            hashes.copy_from_slice(&Probe::new(&slice(number * BATCH_ROWS)).hashes);
        });
        let rows = Probe { keys: keys.columns.iter().map(Key::new).collect(), hashes };
        let ends = |count: usize| (0..count).map(|_| AtomicU32::new(END)).collect::<Vec<_>>();
        let index = Self { heads: ends((keys.rows * 2).next_power_of_two()), next: ends(keys.rows), rows };
        // Each thread links the rows of its own range of buckets, so chains are the same on every run.
        let share = index.heads.len().div_ceil(rayon::current_num_threads()).max(BATCH_ROWS);
        (0..index.heads.len().div_ceil(share)).into_par_iter().for_each(|number| {
            for (row, &hash) in index.rows.hashes.iter().enumerate().rev() {
                let bucket = index.bucket(hash);
                let is_mine = bucket.wrapping_sub(number * share) < share;
                if is_mine && !index.rows.keys.iter().any(|key| key.is_null(row)) {
                    index.next[row].store(index.heads[bucket].load(Relaxed), Relaxed);
                    index.heads[bucket].store(row as u32, Relaxed);
                }
            }
        });
        index
    }

    /// For each row of the probe, the first indexed row that equals it.
    pub fn firsts<'a>(&'a self, probe: &'a Probe) -> impl Iterator<Item = Option<u32>> + 'a {
        // A pass of its own, so that its cache misses overlap.
        let heads: Vec<_> =
            probe.hashes.iter().map(|&hash| self.heads[self.bucket(hash)].load(Relaxed)).collect();
        heads.into_iter().enumerate().map(|(row, head)| self.seek(head, probe, row))
    }

    /// The next one after `found`.
    #[inline]
    pub fn after(&self, found: u32, probe: &Probe, row: usize) -> Option<u32> {
        self.seek(self.next[found as usize].load(Relaxed), probe, row)
    }

    #[inline(always)]
    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    #[inline(always)]
    fn seek(&self, mut candidate: u32, probe: &Probe, row: usize) -> Option<u32> {
        while candidate != END {
            let at = candidate as usize;
            let same = || self.rows.keys.iter().zip(&probe.keys).all(|(key, other)| key.same(at, other, row));
            if self.rows.hashes[at] == probe.hashes[row] && same() {
                return Some(candidate);
            }
            candidate = self.next[at].load(Relaxed);
        }
        None
    }
}
