//! `GROUP BY`. Each thread numbers its groups and updates flat vectors; the threads' groups are then merged.
//! Groups come out in the order in which they first appear.

mod accumulator;
mod collect;
mod distinct;
mod fold;
mod merge;
mod pick;
mod precise;
mod sliding;

use std::sync::Arc;

use arrow_array::{ArrayRef, UInt32Array};
use rayon::prelude::*;

use accumulator::{Accumulator, Rows, accumulator};
pub use sliding::over_frames;

use super::groups::{Groups, Numbered};
use super::stream::{Consumer, Position, Stream};
use crate::batch::{Batch, Type};
use crate::error::Result;
use crate::job::Job;
use crate::plan::{Aggregate, Var};
use distinct::Distinct;
use merge::Firsts;

struct Spec {
    keys: Vec<usize>,
    key_types: Vec<Type>,
    aggregates: Vec<AggregateSpec>,
}

struct AggregateSpec {
    aggregate: Aggregate,
    arguments: Vec<usize>,
    returns: Type,
    /// For a distinct aggregate: a value that repeats in a group does so within one batch.
    repeats_within_batch: bool,
}

pub fn compile<'a>(input: Stream<'a>, keys: &[Var], aggregates: &[(Var, Aggregate)]) -> Result<Stream<'a>> {
    let executor = input.executor;
    let columns = keys.iter().chain(aggregates.iter().map(|(column, _)| column)).cloned().collect();
    let spec = |(column, aggregate): &(Var, Aggregate)| AggregateSpec {
        aggregate: aggregate.clone(),
        arguments: input.positions_of(&aggregate.arguments),
        returns: column.ty.clone(),
        repeats_within_batch: input.is_clustered_by(keys.iter().chain(&aggregate.arguments)),
    };
    let spec = Arc::new(Spec {
        keys: input.positions_of(keys),
        key_types: keys.iter().map(|key| key.ty.clone()).collect(),
        aggregates: aggregates.iter().map(spec).collect(),
    });
    if input.is_clustered_by(keys.iter()) {
        return Ok(input.then(columns, move || {
            let mut partial = Partial::new(spec.clone());
            Box::new(move |batch, emit| emit(partial.whole(&batch)?))
        }));
    }
    let partials = input.drive(&|| Partial::new(spec.clone()))?;
    Ok(Stream::sliced(executor, columns, finish(&spec, partials, executor.job)?))
}

/// One thread's groups.
struct Partial {
    spec: Arc<Spec>,
    groups: Groups,
    keys: Firsts,
    states: Vec<State>,
}

struct State {
    accumulator: Box<dyn Accumulator>,
    distinct: Distinct,
}

impl AggregateSpec {
    fn types(&self) -> Vec<Type> {
        self.aggregate.arguments.iter().map(|argument| argument.ty.clone()).collect()
    }
    fn accumulator(&self) -> Box<dyn Accumulator> {
        accumulator(&self.aggregate, &self.returns)
    }
}

impl Partial {
    fn new(spec: Arc<Spec>) -> Self {
        let state = |spec: &AggregateSpec| State {
            accumulator: spec.accumulator(),
            distinct: Distinct::new(&spec.types()),
        };
        let states = spec.aggregates.iter().map(state).collect();
        Self { spec, groups: Groups::default(), keys: Firsts::default(), states }
    }

    /// Takes in a batch, and returns the keys of the groups that are new.
    fn update(
        &mut self,
        position: Position,
        batch: &Batch,
        number: fn(&mut Groups, &Batch) -> Numbered,
    ) -> Result<Batch> {
        let keys = batch.select(&self.spec.keys);
        let numbered = number(&mut self.groups, &keys);
        let (ids, groups) = (UInt32Array::from(numbered.ids), self.groups.count());
        for (state, spec) in self.states.iter_mut().zip(&self.spec.aggregates) {
            let arguments = batch.select(&spec.arguments);
            let mut update = |ids: &[u32], values: &Batch| {
                state.accumulator.update(Rows { ids, groups, columns: &values.columns, position });
            };
            if !spec.aggregate.distinct {
                update(ids.values(), &arguments);
            } else if spec.repeats_within_batch {
                let (values, ids) = state.distinct.within(&arguments, &ids)?;
                update(&ids, &values);
            } else {
                state.distinct.push(position, arguments, &ids)?;
            }
        }
        keys.take(&numbered.firsts.into())
    }

    /// The result for a batch that holds its groups whole.
    fn whole(&mut self, batch: &Batch) -> Result<Batch> {
        let mut result = self.update(Position::default(), batch, Groups::number_afresh)?;
        for (state, spec) in self.states.iter_mut().zip(&self.spec.aggregates) {
            result
                .columns
                .push(std::mem::replace(&mut state.accumulator, spec.accumulator()).finish(result.rows)?);
        }
        Ok(result)
    }
}

impl Consumer for Partial {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()> {
        let keys = self.update(position, &batch, Groups::number)?;
        self.keys.push(position, keys);
        Ok(())
    }
}

fn finish(spec: &Spec, partials: Vec<Partial>, job: &Job) -> Result<Batch> {
    let mut keys = Vec::new();
    let mut states: Vec<Vec<_>> = spec.aggregates.iter().map(|_| Vec::new()).collect();
    for partial in partials {
        keys.push(partial.keys);
        states.iter_mut().zip(partial.states).for_each(|(all, state)| all.push(state));
    }
    let (mut result, renumberings) = merge::merge(keys, &spec.key_types, job)?;
    // Without keys there is one row, even of no input.
    result.rows = result.rows.max(usize::from(spec.keys.is_empty()));
    let finish = |(spec, states)| finish_aggregate(spec, states, &renumberings, result.rows, job);
    let columns: Vec<_> = spec.aggregates.par_iter().zip(states).map(finish).collect::<Result<_>>()?;
    result.columns.extend(columns);
    Ok(result)
}

fn finish_aggregate(
    spec: &AggregateSpec,
    states: Vec<State>,
    renumberings: &[Vec<u32>],
    groups: usize,
    job: &Job,
) -> Result<ArrayRef> {
    job.reserve_rows(groups, 32)?;
    let (mut total, mut threads) = (spec.accumulator(), Vec::new());
    for (State { accumulator, distinct }, renumbering) in states.into_iter().zip(renumberings) {
        total.merge(accumulator, renumbering, groups);
        threads.push(distinct);
    }
    if spec.aggregate.distinct && !spec.repeats_within_batch {
        for (values, ids) in Distinct::merge(threads, renumberings, &spec.types(), groups, job)? {
            total.update(Rows { ids: &ids, groups, columns: &values.columns, position: Position::default() });
        }
    }
    total.finish(groups)
}
