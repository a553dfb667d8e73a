//! Aggregates over a window's frames.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, UInt32Array};

use super::accumulator::{Rows, accumulator};
use super::{fold, pick};
use crate::batch::{self, Batch, Type};
use crate::error::Result;
use crate::exec::groups::Groups;
use crate::job::Job;
use crate::plan::Aggregate;

/// The aggregate of `arguments` over each frame. Frames never move backwards.
pub fn over_frames(
    aggregate: &Aggregate,
    returns: &Type,
    arguments: &Batch,
    frames: &[Range<u32>],
    job: &Job,
) -> Result<ArrayRef> {
    let columns = &arguments.columns;
    let slid = || {
        fold::slide(aggregate, returns, columns, frames)
            .or_else(|| pick::slide(aggregate.kind, columns, frames))
    };
    if let Some(result) = (!aggregate.distinct).then(slid).flatten() {
        return result;
    }
    // The rest need each frame's rows themselves: a group for each frame that differs from the one before.
    let runs: Vec<_> = frames.chunk_by(|a, b| a == b).collect();
    job.reserve_rows(runs.iter().fold(0, |rows: usize, run| rows.saturating_add(run[0].len())), 48)?;
    let rows: Vec<_> = runs.iter().flat_map(|run| run[0].clone()).collect();
    let repeated = |times: fn(&[Range<u32>]) -> usize| -> UInt32Array {
        runs.iter()
            .zip(0..)
            .flat_map(|(run, id)| std::iter::repeat_n(id, times(run)))
            .collect::<Vec<_>>()
            .into()
    };
    let (mut ids, mut spread) = (repeated(|run| run[0].len()), arguments.take(&rows.into())?);
    if aggregate.distinct {
        let mut pairs = spread.clone();
        pairs.columns.insert(0, Arc::new(ids.clone()));
        let firsts = Groups::default().number(&pairs).firsts;
        ids = firsts.iter().map(|&row| ids.value(row as usize)).collect::<Vec<_>>().into();
        spread = spread.take(&firsts.into())?;
    }
    let mut state = accumulator(aggregate, returns);
    state.update(Rows {
        ids: ids.values(),
        groups: runs.len(),
        columns: &spread.columns,
        position: Default::default(),
    });
    batch::take(&state.finish(runs.len())?, &repeated(<[_]>::len))
}

/// The sum of `state(row)` over each frame, in linear time. Nothing is ever subtracted: rows that entered are
/// summed as they come, and when the first of them leaves, the sums of all their suffixes are taken.
#[inline]
pub(super) fn sums<S: Copy>(
    frames: &[Range<u32>],
    empty: S,
    state: impl Fn(usize) -> S,
    add: impl Fn(S, S) -> S,
) -> Vec<S> {
    // `suffixes[n]` sums the `n + 1` rows before `middle`, and `recent` those from `middle` to `end`.
    let (mut suffixes, mut middle, mut end, mut recent) = (Vec::new(), 0, 0, empty);
    let sum = |frame: &Range<u32>| {
        let start = frame.start as usize;
        if start >= end {
            (middle, end, recent) = (start, start, empty);
        }
        while end < frame.end as usize {
            (recent, end) = (add(recent, state(end)), end + 1);
        }
        if start > middle {
            suffixes.clear();
            let mut suffix = empty;
            suffixes.extend((start..end).rev().map(|row| {
                suffix = add(state(row), suffix);
                suffix
            }));
            (middle, recent) = (end, empty);
        }
        if start < middle { add(suffixes[middle - 1 - start], recent) } else { recent }
    };
    frames.iter().map(sum).collect()
}
