//! Filters, and the tallies between them. A run of these narrows one set of rows, which is copied once.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_buffer::BooleanBuffer;

use super::evaluate::not_null;
use super::stream::Stream;
use super::{Executor, Program};
use crate::batch::Batch;
use crate::error::Result;
use crate::lock::lock;
use crate::plan::{Node, Plan};

/// What passed one step of a recipe.
#[derive(Default)]
pub struct Tally {
    rows: AtomicI64,
    measure: AtomicI64,
}

impl Tally {
    pub fn rows(&self) -> i64 {
        self.rows.load(Relaxed)
    }

    pub fn measure(&self) -> i64 {
        self.measure.load(Relaxed)
    }

    fn add(&self, batch: &Batch, rows: &BooleanBuffer, measure: Option<usize>) {
        self.rows.fetch_add(rows.count_set_bits() as i64, Relaxed);
        if let Some(column) = measure.map(|position| &batch.columns[position]) {
            let values = column.as_primitive::<Int64Type>().values();
            let all = values.iter().fold(0, |sum: i64, &value| sum.wrapping_add(value));
            let left_out = !&(rows & &not_null(column));
            self.measure.fetch_add(
                left_out.set_indices().fold(all, |sum, row| sum.wrapping_sub(values[row])),
                Relaxed,
            );
        }
    }
}

enum Stage {
    Filter(Program),
    Tally(Arc<Tally>, Option<usize>),
}

pub fn compile<'a>(executor: &'a Executor<'a>, plan: &'a Plan) -> Result<Stream<'a>> {
    let (mut nodes, mut below) = (Vec::new(), plan);
    loop {
        below = match &*below.node {
            Node::Compute { input, expressions } if expressions.is_empty() => input,
            node @ (Node::Filter { input, .. } | Node::Tally { input, .. }) => {
                nodes.push(node);
                input
            }
            _ => break,
        };
    }
    let input = executor.compile(below)?;
    let mut stages = Vec::new();
    for node in nodes.into_iter().rev() {
        if let Node::Filter { predicate, .. } = node {
            stages.push(Stage::Filter(Program::new(executor, &input.columns, [predicate])?));
        } else if let Node::Tally { name, measure, .. } = node {
            let tally = Arc::new(Tally::default());
            lock(&executor.trace).tallies.insert(name.clone(), tally.clone());
            stages.push(Stage::Tally(tally, input.positions(*measure).pop()));
        }
    }
    let shared = Arc::new((stages, input.positions_of(&plan.columns)));
    Ok(input.then(plan.columns.clone(), move || {
        let shared = shared.clone();
        Box::new(move |batch, emit| emit(apply(&shared.0, &batch, &shared.1)?))
    }))
}

fn apply(stages: &[Stage], batch: &Batch, wanted: &[usize]) -> Result<Batch> {
    let mut rows = BooleanBuffer::new_set(batch.rows);
    for stage in stages {
        match stage {
            Stage::Filter(program) => rows = program.holds(&program.expressions[0], batch, &rows)?,
            Stage::Tally(tally, measure) => tally.add(batch, &rows, *measure),
        }
    }
    batch.select(wanted).filter(&rows.into())
}
