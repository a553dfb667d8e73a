//! Runs a plan as map/reduce on rayon.
//!
//! A plan becomes a [`Stream`]: a source of morsels and the steps that each thread takes them through. An
//! operator that needs all its input drives that stream into per-thread states, merges them, and starts a
//! new stream. Row order never depends on the number of threads or on where chunks were cut.

mod aggregate;
mod coder;
mod evaluate;
mod exchange;
mod explode;
mod filter;
mod groups;
mod index;
mod join;
mod keys;
mod limit;
mod ordered;
mod sort;
mod sorter;
mod store;
mod stream;
mod window;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrow_array::Int64Array;

pub use filter::Tally;
pub use ordered::Commit;

use crate::batch::Batch;
use crate::error::Result;
use crate::job::Job;
use crate::lock::lock;
use crate::plan::{Node, Plan, Query};
use crate::table::{Reading, Table};
use evaluate::{Program, Subquery};
use stream::Stream;

/// Small enough for a batch's columns to stay in the processor's cache between steps.
const BATCH_ROWS: usize = 8192;

/// What a run saw besides its rows.
#[derive(Default, Clone)]
pub struct Trace {
    /// By table name.
    pub readings: Vec<(String, Reading)>,
    pub tallies: HashMap<String, Arc<Tally>>,
}

impl Trace {
    /// A table that is scanned twice is reported once.
    fn read(&mut self, name: &str, reading: Reading) {
        match self.readings.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) if known.records > reading.records => {}
            Some((_, known)) => *known = reading,
            None => self.readings.push((name.into(), reading)),
        }
    }

    fn absorb(&mut self, other: &Self) {
        other.readings.iter().for_each(|(name, reading)| self.read(name, reading.clone()));
        self.tallies.extend(other.tallies.clone());
    }
}

/// The rows of a [`Node::Shared`].
pub struct Shared {
    batches: Vec<Batch>,
    /// [`Stream::clustered`], by position.
    clustered: Option<Vec<usize>>,
    trace: Trace,
}

pub struct Executor<'a> {
    query: &'a Query,
    job: &'a Arc<Job>,
    shared: Mutex<HashMap<String, Arc<Shared>>>,
    subqueries: Mutex<HashMap<usize, Arc<Subquery>>>,
    trace: Mutex<Trace>,
    threads: AtomicUsize,
}

pub struct Started<'a>(Stream<'a>);

impl Started<'_> {
    /// Calls `prepare` on each batch in parallel, and what it returns in row order.
    pub fn stream<'c>(self, prepare: &(dyn Fn(Batch) -> Result<Commit<'c>> + Sync)) -> Result<()> {
        ordered::drive(self.0, prepare)
    }
}

/// What is left when a run is over.
pub struct Outcome {
    pub shared: HashMap<String, Arc<Shared>>,
    pub trace: Trace,
    /// The most threads that took morsels from one source.
    pub threads: usize,
}

impl<'a> Executor<'a> {
    /// `shared` holds what earlier runs computed.
    pub fn new(query: &'a Query, job: &'a Arc<Job>, shared: HashMap<String, Arc<Shared>>) -> Self {
        let (subqueries, trace) = Default::default();
        Self { query, job, shared: Mutex::new(shared), subqueries, trace, threads: AtomicUsize::new(1) }
    }

    /// Does all the work that has to come before the first row.
    pub fn start(&self) -> Result<Started<'_>> {
        self.compile(&self.query.plan).map(Started)
    }

    /// Reads a table's columns to their end, so that a wrong guess at their types comes to light.
    pub fn settle(&self, name: &str, table: &dyn Table, indices: &[usize]) -> Result<()> {
        if table.is_settled(indices) {
            return Ok(());
        }
        Stream::scan(self, Vec::new(), name, table, indices).drive(&|| ()).map(drop)
    }

    pub fn finish(self) -> Outcome {
        let (shared, trace) = (lock(&self.shared).clone(), lock(&self.trace).clone());
        Outcome { shared, trace, threads: self.threads.load(Relaxed) }
    }

    fn compile<'s>(&'s self, plan: &'s Plan) -> Result<Stream<'s>> {
        let wanted = &plan.columns;
        let stream = match &*plan.node {
            Node::Scan { name, table, indices } => {
                Stream::scan(self, wanted.clone(), name, &**table, indices)
            }
            Node::Values(batch) => Stream::sliced(self, wanted.clone(), batch.clone()),
            Node::Range { start, step, count } => {
                Stream::ranges(self, wanted.clone(), *count, |offset, rows| {
                    let numbers =
                        (offset..offset + rows).map(|at| start.wrapping_add(step.wrapping_mul(at as i64)));
                    Ok(Batch { columns: vec![Arc::new(Int64Array::from_iter_values(numbers))], rows })
                })
            }
            Node::Compute { input, expressions } => evaluate::compute(self.compile(input)?, expressions)?,
            Node::Filter { .. } | Node::Tally { .. } => filter::compile(self, plan)?,
            Node::Explode { input, array, element, position, outer } => {
                explode::compile(self.compile(input)?, array, *element, *position, *outer, wanted)
            }
            Node::Aggregate { input, keys, aggregates } => {
                aggregate::compile(self.compile(input)?, keys, aggregates)?
            }
            Node::Window { input, partition, order, functions, limit } => {
                window::compile(self.compile(input)?, partition, order, functions, *limit)?
            }
            Node::Join(join) => join::compile(self, join, wanted)?,
            Node::Union(inputs) => {
                let inputs = inputs.iter().map(|input| self.compile(input)).collect::<Result<_>>()?;
                Stream::chain(self, wanted.clone(), inputs)
            }
            Node::Sort { input, keys, limit } => sort::compile(self.compile(input)?, keys, *limit)?,
            Node::Limit { input, offset, limit } => limit::compile(self.compile(input)?, *offset, *limit)?,
            Node::Shared { input, key } => {
                let shared = self.share(input, key)?;
                let mut stream = Stream::of(self, input.columns.clone(), shared.batches.clone());
                let ids = |positions: &Vec<usize>| positions.iter().map(|&at| input.columns[at].id).collect();
                stream.clustered = shared.clustered.as_ref().map(ids);
                stream
            }
        };
        Ok(stream.select(wanted))
    }

    fn share(&self, plan: &Plan, key: &str) -> Result<Arc<Shared>> {
        let known = lock(&self.shared).get(key).cloned();
        let shared = match known {
            Some(shared) => shared,
            None => {
                let outer = std::mem::take(&mut *lock(&self.trace));
                let stream = self.compile(plan)?;
                let clustered = stream.clustered.as_ref().map(|ids| stream.positions(ids.iter().copied()));
                let batches = store::cache(stream)?;
                let trace = std::mem::replace(&mut *lock(&self.trace), outer);
                Arc::new(Shared { batches, clustered, trace })
            }
        };
        lock(&self.trace).absorb(&shared.trace);
        lock(&self.shared).insert(key.into(), shared.clone());
        Ok(shared)
    }

    fn subquery(&self, number: usize) -> Result<Arc<Subquery>> {
        if let Some(known) = lock(&self.subqueries).get(&number) {
            return Ok(known.clone());
        }
        let subquery = Arc::new(Subquery::new(store::gather(self.compile(&self.query.subqueries[number])?)?));
        lock(&self.subqueries).insert(number, subquery.clone());
        Ok(subquery)
    }
}
