//! Rows on their way: sources of morsels, the steps that follow, and the threads that drive them.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::{BATCH_ROWS, Executor};
use crate::batch::{Batch, Type};
use crate::error::{Code, Error, Result};
use crate::lock::lock;
use crate::plan::{Id, Var};
use crate::table::{Numbered, Reading, Scan, ScanRequest, Table};

/// Where a morsel stands in its stream.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub part: usize,
    pub morsel: u64,
}

pub type Emit<'e> = &'e mut dyn FnMut(Batch) -> Result<()>;

/// One thread's copy of a step: it turns a batch into any number of batches.
pub type Step<'a> = Box<dyn FnMut(Batch, Emit) -> Result<()> + 'a>;

/// One thread's state at the end of a stream. The positions that it is given never go back.
pub trait Consumer: Send {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()>;

    /// Called after each morsel, with how it went.
    fn end(&mut self, _position: Position, outcome: Result<()>) -> Result<()> {
        outcome
    }
}

impl Consumer for () {
    fn push(&mut self, _: Position, _: Batch) -> Result<()> {
        Ok(())
    }
}

pub struct Stream<'a> {
    pub executor: &'a Executor<'a>,
    pub columns: Vec<Var>,
    /// Rows that agree on these columns are all in one batch, so work keyed on them needs no merging.
    pub clustered: Option<Vec<Id>>,
    /// Run one after another.
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    source: Source<'a>,
    steps: Vec<Arc<dyn Fn() -> Step<'a> + Send + Sync + 'a>>,
}

type Piece<'a> = dyn Fn(usize) -> Result<Batch> + Send + Sync + 'a;

enum Source<'a> {
    Table { name: &'a str, table: &'a dyn Table, indices: &'a [usize] },
    Pieces { count: usize, piece: Box<Piece<'a>> },
}

impl<'a> Stream<'a> {
    fn new(executor: &'a Executor<'a>, columns: Vec<Var>, source: Source<'a>) -> Self {
        Self { executor, columns, clustered: None, parts: vec![Part { source, steps: Vec::new() }] }
    }

    pub fn scan(
        executor: &'a Executor<'a>,
        columns: Vec<Var>,
        name: &'a str,
        table: &'a dyn Table,
        indices: &'a [usize],
    ) -> Self {
        Self::new(executor, columns, Source::Table { name, table, indices })
    }

    /// `count` batches, each made by the thread that takes it.
    pub fn pieces(
        executor: &'a Executor<'a>,
        columns: Vec<Var>,
        count: usize,
        piece: impl Fn(usize) -> Result<Batch> + Send + Sync + 'a,
    ) -> Self {
        Self::new(executor, columns, Source::Pieces { count, piece: Box::new(piece) })
    }

    /// `rows` rows, made a range at a time from its offset and length.
    pub fn ranges(
        executor: &'a Executor<'a>,
        columns: Vec<Var>,
        rows: usize,
        range: impl Fn(usize, usize) -> Result<Batch> + Send + Sync + 'a,
    ) -> Self {
        Self::pieces(executor, columns, rows.div_ceil(BATCH_ROWS), move |number| {
            let offset = number * BATCH_ROWS;
            range(offset, BATCH_ROWS.min(rows - offset))
        })
    }

    pub fn of(executor: &'a Executor<'a>, columns: Vec<Var>, batches: Vec<Batch>) -> Self {
        Self::pieces(executor, columns, batches.len(), move |number| Ok(batches[number].clone()))
    }

    /// One large batch, in slices that threads can share.
    pub fn sliced(executor: &'a Executor<'a>, columns: Vec<Var>, batch: Batch) -> Self {
        Self::ranges(executor, columns, batch.rows, move |offset, rows| Ok(batch.slice(offset, rows)))
    }

    pub fn chain(executor: &'a Executor<'a>, columns: Vec<Var>, streams: Vec<Self>) -> Self {
        let parts = streams.into_iter().flat_map(|stream| stream.parts).collect();
        Self { executor, columns, clustered: None, parts }
    }

    /// Adds a step, of which `make` builds a copy for each thread, and after which the rows have `columns`.
    /// The stream stays clustered while those columns last, so the step must not split a cluster.
    pub fn then(mut self, columns: Vec<Var>, make: impl Fn() -> Step<'a> + Send + Sync + 'a) -> Self {
        let make = Arc::new(make);
        self.parts.iter_mut().for_each(|part| part.steps.push(make.clone()));
        let lasts = |id: &Id| columns.iter().any(|column| column.id == *id);
        self.clustered = self.clustered.filter(|ids| ids.iter().all(lasts));
        self.columns = columns;
        self
    }

    pub fn select(self, columns: &[Var]) -> Self {
        if self.columns == columns {
            return self;
        }
        let positions = Arc::new(self.positions_of(columns));
        self.then(columns.to_vec(), move || {
            let positions = positions.clone();
            Box::new(move |batch, emit| emit(batch.select(&positions)))
        })
    }

    pub fn positions(&self, ids: impl IntoIterator<Item = Id>) -> Vec<usize> {
        positions(&self.columns, ids)
    }

    pub fn positions_of(&self, columns: &[Var]) -> Vec<usize> {
        self.positions(columns.iter().map(|column| column.id))
    }

    pub fn position(&self, column: &Var) -> usize {
        self.positions([column.id])[0]
    }

    pub fn types(&self) -> Vec<Type> {
        self.columns.iter().map(|column| column.ty.clone()).collect()
    }

    /// Whether rows that agree on `keys` are sure to be in one batch.
    pub fn is_clustered_by<'k>(&self, keys: impl Iterator<Item = &'k Var> + Clone) -> bool {
        let is_key = |id: &Id| keys.clone().any(|key| key.id == *id);
        self.clustered.as_ref().is_some_and(|ids| ids.iter().all(is_key))
    }

    /// Runs the stream on every thread, each into consumers of its own.
    pub fn drive<C: Consumer>(self, new: &(dyn Fn() -> C + Sync)) -> Result<Vec<C>> {
        self.drive_until(false, &|| {}, new)
    }

    /// `ordered` asks for morsels numbered without gaps. A thread that fails calls `on_failure` at once.
    pub fn drive_until<C: Consumer>(
        self,
        ordered: bool,
        on_failure: &(dyn Fn() + Sync),
        new: &(dyn Fn() -> C + Sync),
    ) -> Result<Vec<C>> {
        let mut consumers = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            let scan: Box<dyn Scan> = match &part.source {
                Source::Table { table, indices, .. } => table
                    .scan(ScanRequest { columns: indices.to_vec(), in_order: ordered }, self.executor.job)?,
                Source::Pieces { count, piece } => Box::new(Numbered::new(*count, piece, Reading::default())),
            };
            let (failed, threads) = (AtomicBool::new(false), rayon::current_num_threads());
            let work = |_| {
                let outcome = part.work(self.executor, number, &*scan, &failed, new);
                if outcome.is_err() {
                    failed.store(true, Relaxed);
                    on_failure();
                }
                outcome
            };
            let outcomes: Vec<_> = (0..threads).into_par_iter().with_max_len(1).map(work).collect();
            let busy = outcomes.iter().filter(|outcome| outcome.as_ref().is_ok_and(|used| !used.is_empty()));
            self.executor.threads.fetch_max(busy.count(), Relaxed);
            let mut errors = Vec::new();
            for outcome in outcomes {
                outcome.map_or_else(|error| errors.push(error), |used| consumers.extend(used));
            }
            // A new plan may cure the other errors; of those, the earliest is the one to show.
            let error =
                errors.into_iter().min_by_key(|(position, error)| (error.code != Code::Replan, *position));
            let finished = scan.finish();
            if let (Source::Table { name, .. }, Ok(reading)) = (&part.source, &finished) {
                lock(&self.executor.trace).read(name, reading.clone());
            }
            match (error, finished) {
                (_, Err(error)) if error.code == Code::Replan => return Err(error),
                (Some((_, error)), _) | (None, Err(error)) => return Err(error),
                (None, Ok(_)) => {}
            }
        }
        Ok(consumers)
    }
}

impl Part<'_> {
    /// One thread's share.
    fn work<C: Consumer>(
        &self,
        executor: &Executor,
        part: usize,
        scan: &dyn Scan,
        failed: &AtomicBool,
        new: &dyn Fn() -> C,
    ) -> Result<Vec<C>, (Position, Error)> {
        let mut steps: Vec<_> = self.steps.iter().map(|make| make()).collect();
        let (mut reader, mut consumers, mut last) = (scan.reader(), Vec::new(), None);
        while !failed.load(Relaxed) {
            let next = executor.job.check().and_then(|()| reader.next());
            let unread = Position { part, morsel: u64::MAX };
            let Some(morsel) = next.map_err(|error| (unread, error))? else { break };
            let position = Position { part, morsel: morsel.position };
            if last.replace(position).is_none_or(|last| last > position) {
                consumers.push(new());
            }
            let Some(consumer) = consumers.last_mut() else { break };
            let outcome = pass(&mut steps, morsel.batch, &mut |batch| {
                executor.job.check().and_then(|()| consumer.push(position, batch))
            });
            consumer.end(position, outcome).map_err(|error| (position, error))?;
        }
        Ok(consumers)
    }
}

fn pass(steps: &mut [Step], batch: Batch, emit: Emit) -> Result<()> {
    match steps.split_first_mut() {
        _ if batch.rows == 0 => Ok(()),
        Some((step, rest)) => step(batch, &mut |batch| pass(rest, batch, emit)),
        None => emit(batch),
    }
}

pub fn positions(columns: &[Var], ids: impl IntoIterator<Item = Id>) -> Vec<usize> {
    let known: HashMap<_, _> =
        columns.iter().enumerate().map(|(position, column)| (column.id, position)).collect();
    ids.into_iter().map(|id| known[&id]).collect()
}

/// Puts what threads made back in stream order. The parts of one morsel come from one thread, in order.
pub fn in_order<T>(parts: impl IntoIterator<Item = (Position, T)>) -> Vec<T> {
    let mut parts: Vec<_> = parts.into_iter().collect();
    parts.sort_by_key(|(position, _)| *position);
    parts.into_iter().map(|(_, part)| part).collect()
}
