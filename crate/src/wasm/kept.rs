//! A result's rows, as far as they fit in memory.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use serde::Deserialize;

use crate::analyzer::{Analyzer, Commit, Report, Request, Sink};
use crate::batch::{Batch, Coded, Field};
use crate::error::{Code, Error, Result};
use crate::job::Job;
use crate::lock::lock;
use crate::memory;

/// A result may take a quarter of the memory that is free, and never over this.
const MOST_BYTES: usize = 512 << 20;
/// What stays of a result that is too large, so that its first pages need no second run.
const PREVIEW_ROWS: u64 = 10_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    /// Every row if they fit, else the first few; the rest are counted.
    IfSmall,
    /// Every row, or fail.
    All,
    /// As many of these rows as fit, and then stop.
    Window { offset: u64, limit: u64 },
}

#[derive(Default)]
pub struct Kept {
    pub fields: Vec<Field>,
    pub batches: Vec<Batch>,
    /// The batches hold the result's rows `first..end`.
    pub first: u64,
    pub end: u64,
}

impl Kept {
    /// Runs a request. There is no report if the run stopped at the end of a window.
    pub fn run(
        analyzer: &mut Analyzer,
        request: &Request,
        keep: Keep,
        job: &Arc<Job>,
    ) -> Result<(Self, Option<Report>)> {
        let budget = (job.settings.memory_limit.saturating_sub(memory::used()) / 4).min(MOST_BYTES);
        let mut keeper = Keeper { keep, budget, full: AtomicBool::new(false), tally: Mutex::default() };
        let report = match analyzer.stream(request, job, &mut keeper) {
            Err(_) if keeper.full.load(Relaxed) && matches!(keep, Keep::Window { .. }) => None,
            outcome => Some(outcome?),
        };
        Ok((std::mem::take(&mut lock(&keeper.tally).kept), report))
    }
}

/// At most `limit` rows, from `offset` on.
pub fn slice(batches: &[Batch], offset: u64, limit: u64) -> Vec<Batch> {
    let (mut next, end) = (0, offset.saturating_add(limit));
    let overlap = |batch: &Batch| {
        let first = next;
        next += batch.rows as u64;
        let (from, to) = (offset.max(first), end.min(next));
        (from < to).then(|| batch.slice((from - first) as usize, (to - from) as usize))
    };
    batches.iter().filter_map(overlap).collect()
}

struct Keeper {
    keep: Keep,
    budget: usize,
    full: AtomicBool,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    kept: Kept,
    bytes: usize,
    /// The addresses of the dictionaries that are already counted, since batches share them.
    dictionaries: HashSet<usize>,
}

impl Tally {
    fn weigh(&mut self, column: &ArrayRef) -> usize {
        if let Some(Coded { codes, dictionary }) = Coded::of(column) {
            let is_new = self.dictionaries.insert(Arc::as_ptr(dictionary).addr());
            codes.len() * 4 + if is_new { dictionary.get_buffer_memory_size() } else { 0 }
        } else if let Some(text) = column.as_string_view_opt() {
            text.len() * 16 + text.data_buffers().iter().map(|buffer| buffer.len()).sum::<usize>()
        } else if let Some(list) = column.as_list_opt::<i32>() {
            list.len() * 4 + self.weigh(list.values())
        } else {
            column.len() * 8
        }
    }
}

impl Keeper {
    fn commit(&self, batch: Batch) -> Result<()> {
        let tally = &mut *lock(&self.tally);
        if self.full.load(Relaxed) {
            return Ok(());
        }
        tally.kept.end += batch.rows as u64;
        if matches!(self.keep, Keep::Window { offset, .. } if tally.kept.end <= offset) {
            tally.kept.first = tally.kept.end;
            return Ok(());
        }
        tally.bytes += batch.columns.iter().map(|column| tally.weigh(column)).sum::<usize>();
        let kept = &mut tally.kept;
        kept.batches.push(batch);
        match self.keep {
            Keep::IfSmall if tally.bytes > self.budget => {
                self.full.store(true, Relaxed);
                kept.batches = slice(&kept.batches, 0, PREVIEW_ROWS);
                kept.end = kept.end.min(PREVIEW_ROWS);
                Ok(())
            }
            Keep::Window { offset, limit } if tally.bytes > self.budget || kept.end - offset >= limit => {
                self.full.store(true, Relaxed);
                Err(Error::new(Code::Aborted, "The window is full."))
            }
            _ => Ok(()),
        }
    }
}

impl Sink for Keeper {
    fn begin(&mut self, fields: &[Field]) -> Result<()> {
        *self.full.get_mut() = false;
        *lock(&self.tally) =
            Tally { kept: Kept { fields: fields.to_vec(), ..Kept::default() }, ..Tally::default() };
        Ok(())
    }

    fn can_restart(&self) -> bool {
        true
    }

    fn prepare(&self, batch: Batch) -> Result<Commit<'_>> {
        if batch.rows == 0 || self.full.load(Relaxed) {
            return Ok(Box::new(|| Ok(())));
        }
        let batch = batch.compact();
        Ok(Box::new(move || self.commit(batch)))
    }
}
