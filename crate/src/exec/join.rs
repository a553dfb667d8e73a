//! Hash joins. The right side is held and indexed; the left streams past it, and gives the result its order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arrow_array::{BooleanArray, UInt32Array, new_null_array};
use arrow_buffer::BooleanBuffer;

use super::index::{Index, Probe};
use super::store::gather;
use super::stream::{Emit, Stream, positions};
use super::{BATCH_ROWS, Executor, Program};
use crate::batch::Batch;
use crate::error::Result;
use crate::job::Job;
use crate::plan::{Join, JoinKind, Var};

/// Some columns of each side, by position.
struct Sides {
    left: Vec<usize>,
    right: Batch,
}

impl Sides {
    /// Those of the sides' columns that `wanted` accepts.
    fn new(join: &Join, right: &Batch, wanted: impl Fn(&Var) -> bool) -> (Self, Vec<Var>) {
        let [(left, mut columns), (kept, more)] = [&join.left, &join.right].map(|side| {
            let wanted = side.columns.iter().cloned().enumerate().filter(|(_, column)| wanted(column));
            wanted.unzip::<_, _, Vec<_>, Vec<_>>()
        });
        columns.extend(more);
        (Self { left, right: right.select(&kept) }, columns)
    }

    fn pair(&self, batch: &Batch, left: &UInt32Array, right: &UInt32Array) -> Result<Batch> {
        let mut pairs = batch.select(&self.left).take(left)?;
        pairs.columns.extend(self.right.take(right)?.columns);
        Ok(pairs)
    }
}

struct Joiner<'a> {
    job: &'a Job,
    kind: JoinKind,
    keys: Vec<usize>,
    index: Index,
    condition: Option<(Program, Sides)>,
    output: Sides,
    /// For each row of the right, when those that match nothing are wanted.
    matched: Vec<AtomicBool>,
}

pub fn compile<'a>(executor: &'a Executor<'a>, join: &'a Join, wanted: &[Var]) -> Result<Stream<'a>> {
    let right = gather(executor.compile(&join.right)?)?;
    executor.job.reserve_rows(right.rows, 24)?;
    let right_keys = positions(&join.right.columns, join.keys.iter().map(|(_, key)| key.id));
    let condition = join.condition.as_ref().map(|condition| {
        let ids = condition.ids();
        let (sides, columns) = Sides::new(join, &right, |column| ids.contains(&column.id));
        Program::new(executor, &columns, [condition]).map(|program| (program, sides))
    });
    let (output, columns) = Sides::new(join, &right, |column| wanted.contains(column));
    let flags = if join.kind.keeps_right() { right.rows } else { 0 };
    let joiner = Arc::new(Joiner {
        job: executor.job,
        kind: join.kind,
        keys: positions(&join.left.columns, join.keys.iter().map(|(key, _)| key.id)),
        index: Index::new(&right.select(&right_keys)),
        condition: condition.transpose()?,
        output,
        matched: (0..flags).map(|_| AtomicBool::new(false)).collect(),
    });
    let mut left = executor.compile(&join.left)?;
    left.clustered.take_if(|_| join.kind.pairs());
    let prober = joiner.clone();
    let joined = left.then(columns.clone(), move || {
        let joiner = prober.clone();
        Box::new(move |batch, emit| joiner.probe(&batch, emit))
    });
    if !join.kind.keeps_right() {
        return Ok(joined);
    }
    let missing = columns[..joiner.output.left.len()].to_vec();
    let unmatched = Stream::ranges(executor, columns.clone(), flags, move |offset, rows| {
        let alone = BooleanBuffer::collect_bool(rows, |row| !joiner.matched[offset + row].load(Relaxed));
        let mut batch = joiner.output.right.slice(offset, rows).filter(&alone.into())?;
        batch
            .columns
            .splice(..0, missing.iter().map(|column| new_null_array(&column.ty.arrow(), batch.rows)));
        Ok(batch)
    });
    Ok(Stream::chain(executor, columns, vec![joined, unmatched]))
}

impl Joiner<'_> {
    fn probe(&self, batch: &Batch, emit: Emit) -> Result<()> {
        let probe = Probe::new(&batch.select(&self.keys));
        let mut found = vec![false; batch.rows];
        let (mut left, mut right, mut settled) = (Vec::new(), Vec::new(), 0);
        // Without a further condition, one match is all that a semi or anti join needs.
        let needs_all = self.kind.pairs() || self.condition.is_some();
        for (row, mut next) in self.index.firsts(&probe).enumerate() {
            while let Some(other) = next {
                left.push(row as u32);
                right.push(other);
                if left.len() == BATCH_ROWS {
                    self.flush(batch, &mut left, &mut right, &mut found, settled..row, emit)?;
                    settled = row;
                }
                let goes_on = needs_all && (self.kind.pairs() || !found[row]);
                next = if goes_on { self.index.after(other, &probe, row) } else { None };
            }
        }
        self.flush(batch, &mut left, &mut right, &mut found, settled..batch.rows, emit)?;
        if self.kind.pairs() {
            return Ok(());
        }
        let keep = BooleanBuffer::collect_bool(batch.rows, |row| found[row] == (self.kind == JoinKind::Semi));
        emit(batch.select(&self.output.left).filter(&BooleanArray::from(keep))?)
    }

    /// Tests the candidate pairs and hands on those that hold. `complete` are the left rows that have no
    /// more candidates to come, so it is known whether they stand alone.
    fn flush(
        &self,
        batch: &Batch,
        left: &mut Vec<u32>,
        right: &mut Vec<u32>,
        found: &mut [bool],
        complete: std::ops::Range<usize>,
        emit: Emit,
    ) -> Result<()> {
        self.job.check()?;
        let [mut left, mut right] = [left, right].map(|rows| UInt32Array::from(std::mem::take(rows)));
        if let Some((program, sides)) = &self.condition {
            let all = BooleanBuffer::new_set(left.len());
            let holds = program.holds(&program.expressions[0], &sides.pair(batch, &left, &right)?, &all)?;
            [left, right] = [left, right]
                .map(|rows| holds.set_indices().map(|at| rows.value(at)).collect::<Vec<_>>().into());
        }
        left.values().iter().for_each(|&row| found[row as usize] = true);
        if self.kind.keeps_right() {
            right.values().iter().for_each(|&row| self.matched[row as usize].store(true, Relaxed));
        }
        if !self.kind.pairs() {
            return Ok(());
        }
        if self.kind.keeps_left() && found[complete.clone()].contains(&false) {
            let matches = left.values().iter().copied().zip(right.values().iter().copied().map(Some));
            let alone = complete.filter(|&row| !found[row]).map(|row| (row as u32, None));
            let mut pairs: Vec<_> = matches.chain(alone).collect();
            pairs.sort_by_key(|(row, _)| *row);
            left = pairs.iter().map(|(row, _)| *row).collect::<Vec<_>>().into();
            right = pairs.iter().map(|(_, row)| *row).collect();
        }
        emit(self.output.pair(batch, &left, &right)?)
    }
}
