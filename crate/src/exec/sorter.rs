//! Sorts row numbers by several columns, stably.
//!
//! Rows are sorted on 64 bits of the first key, then each run of ties on the next 64 bits, and so on. That
//! keeps the sort itself to plain integers, and later keys are mostly never read.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_array::types::Int64Type;
use rayon::prelude::*;

use super::keys::{Cells, Key};
use crate::batch::{Batch, Coded};
use crate::job::Job;
use crate::plan::SortKey;

/// Below this, comparing whole rows is quicker.
const FEW: usize = 24;
/// Above this, a sort is worth sharing among threads.
const MANY: usize = 1 << 15;
/// A word holds this much of a text, and then how much of it there was.
const TEXT_STEP: usize = 7;
/// Runs nested deeper than this compare whole rows, to bound the stack.
const DEEPEST: usize = 48;

pub struct Sorter<'a> {
    keys: Vec<SortKey<Key>>,
    /// Set for a sort that has the thread pool to itself. It gives up early if the job is stopped.
    job: Option<&'a Job>,
}

/// How much of the keys is known to be equal among some rows.
#[derive(Clone, Copy, Default)]
struct Level {
    key: usize,
    offset: usize,
    depth: usize,
}

impl<'a> Sorter<'a> {
    pub fn new(batch: &Batch, keys: &[SortKey<usize>], job: Option<&'a Job>) -> Self {
        let key = |column: &ArrayRef| match Coded::of(column) {
            Some(text) if job.is_some() && text.dictionary.len() < batch.rows / 4 => {
                Key::new(&ranks(text, job))
            }
            _ => Key::new(column),
        };
        Self { keys: keys.iter().map(|order| order.with(key(&batch.columns[order.column]))).collect(), job }
    }

    pub fn compare(&self, a: u32, b: u32) -> Ordering {
        self.compare_from(0, a, b)
    }

    /// The `count` rows that sort first, in no order.
    pub fn best<'r>(&self, rows: &'r mut [u32], count: usize) -> &'r [u32] {
        if rows.len() <= count {
            return rows;
        }
        rows.select_nth_unstable_by(count, |a, b| self.compare(*a, *b).then(a.cmp(b))).0
    }

    /// `rows` must ascend.
    pub fn sort(&self, rows: &mut [u32]) {
        self.sort_from(Level::default(), rows);
    }

    #[inline]
    fn compare_from(&self, first: usize, a: u32, b: u32) -> Ordering {
        let (a, b) = (a as usize, b as usize);
        for SortKey { column, descending, nulls_first } in &self.keys[first..] {
            let order = match (column.is_null(a), column.is_null(b)) {
                (false, false) if *descending => column.compare(b, column, a),
                (false, false) => column.compare(a, column, b),
                (a, b) if *nulls_first => b.cmp(&a),
                (a, b) => a.cmp(&b),
            };
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    fn sort_from(&self, level: Level, rows: &mut [u32]) {
        let compare = |a: &u32, b: &u32| self.compare_from(level.key, *a, *b);
        let Some(key) = self.keys.get(level.key) else { return };
        // Logs mostly come in order of time, which one look at each row shows.
        let words = match &key.column {
            Key { cells: Cells::Words(words), nulls: None } if !key.descending => &words[..],
            _ => &[],
        };
        if rows.is_sorted_by(|a, b| words.get(*a as usize) < words.get(*b as usize) || compare(a, b).is_le())
        {
            return;
        }
        if rows.len() <= FEW || level.depth > DEEPEST || matches!(key.column.cells, Cells::Arrays(_)) {
            return rows.sort_by(compare);
        }
        let job = self.job.filter(|_| rows.len() > MANY);
        if job.is_some_and(|job| job.check().is_err()) {
            return;
        }
        let entry = |&row: &u32| entry(key, level.offset, row);
        let mut entries: Vec<u128>;
        if job.is_some() {
            entries = rows.par_iter().map(entry).collect();
            entries.par_sort_unstable();
        } else {
            entries = rows.iter().map(entry).collect();
            entries.sort_unstable();
        }
        rows.iter_mut().zip(&entries).for_each(|(row, entry)| *row = *entry as u32);
        let (mut runs, mut rest) = (Vec::new(), rows);
        for run in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
            let rows;
            (rows, rest) = rest.split_at_mut(run.len());
            if rows.len() > 1 {
                runs.push((level.after(key, rows[0]), rows));
            }
        }
        drop(entries);
        match job {
            Some(_) => runs.into_par_iter().for_each(|(level, rows)| self.sort_from(level, rows)),
            None => runs.into_iter().for_each(|(level, rows)| self.sort_from(level, rows)),
        }
    }
}

/// Numbers that sort as the texts do, so that each distinct text is compared in one small sort only.
fn ranks(text: Coded, job: Option<&Job>) -> ArrayRef {
    let texts = Batch { columns: vec![text.dictionary.clone()], rows: text.dictionary.len() };
    let (mut order, mut ranks): (Vec<_>, _) = ((0..texts.rows as u32).collect(), vec![0; texts.rows]);
    Sorter::new(&texts, &[SortKey { column: 0, descending: false, nulls_first: true }], job).sort(&mut order);
    order.iter().zip(0..).for_each(|(&code, rank)| ranks[code as usize] = rank);
    Arc::new(text.codes.unary::<_, Int64Type>(|code| ranks.get(code as usize).copied().unwrap_or(0)))
}

impl Level {
    /// The level for the rows that tie with `row` at this one.
    fn after(self, key: &SortKey<Key>, row: u32) -> Self {
        let (row, offset, depth) = (row as usize, self.offset + TEXT_STEP, self.depth + 1);
        match !key.column.is_null(row) && key.column.cells.text(row).len() > offset {
            true => Self { key: self.key, offset, depth },
            false => Self { key: self.key + 1, offset: 0, depth },
        }
    }
}

/// From the top: the side that nulls go to, 64 bits of the value, and the row.
#[inline]
fn entry(key: &SortKey<Key>, offset: usize, row: u32) -> u128 {
    if key.column.is_null(row as usize) {
        return u128::from(!key.nulls_first) << 97 | u128::from(row);
    }
    let word = match &key.column.cells {
        Cells::Words(words) => words[row as usize] as u64 ^ 1 << 63,
        cells => {
            let rest = &cells.text(row as usize)[offset..];
            let bytes = (0..TEXT_STEP).map(|at| rest.get(at).copied().unwrap_or(0));
            bytes.fold(0, |word, byte| word << 8 | u64::from(byte)) << 8
                | rest.len().min(TEXT_STEP + 1) as u64
        }
    };
    1 << 96 | u128::from(if key.descending { !word } else { word }) << 32 | u128::from(row)
}
