//! `explode`: a row for each element of an array.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, Int64Array, ListArray, UInt32Array};

use super::BATCH_ROWS;
use super::stream::{Emit, Stream};
use crate::batch::{self, Batch};
use crate::error::Result;
use crate::job::Job;
use crate::plan::{Id, Var};

struct Explode<'a> {
    job: &'a Job,
    array: usize,
    /// The input's columns that are handed on.
    carried: Vec<usize>,
    element: bool,
    position: bool,
    outer: bool,
    /// Cutting the output into small batches would split clusters.
    whole: bool,
}

pub fn compile<'a>(
    input: Stream<'a>,
    array: &Var,
    element: Id,
    position: Option<Id>,
    outer: bool,
    wanted: &[Var],
) -> Stream<'a> {
    let find = |id| wanted.iter().find(|column| Some(column.id) == id).cloned();
    let (element, position) = (find(Some(element)), find(position));
    let mut columns: Vec<_> =
        input.columns.iter().filter(|column| wanted.contains(column)).cloned().collect();
    let explode = Arc::new(Explode {
        job: input.executor.job,
        array: input.position(array),
        carried: input.positions_of(&columns),
        element: element.is_some(),
        position: position.is_some(),
        outer,
        whole: input.is_clustered_by(columns.iter()),
    });
    columns.extend(element.into_iter().chain(position));
    input.then(columns, move || {
        let explode = explode.clone();
        Box::new(move |batch, emit| explode.apply(&batch, emit))
    })
}

impl Explode<'_> {
    fn apply(&self, batch: &Batch, emit: Emit) -> Result<()> {
        let lists = batch.columns[self.array].as_list::<i32>();
        let (offsets, carried) = (lists.value_offsets(), batch.select(&self.carried));
        let mut start = 0;
        while start < batch.rows {
            let fits = |&offset: &i32| self.whole || (offset - offsets[start]) as usize <= BATCH_ROWS;
            let rows = offsets[start + 1..].partition_point(fits).max(1);
            emit(self.expand(&lists.slice(start, rows), &carried.slice(start, rows))?)?;
            start += rows;
        }
        Ok(())
    }

    fn expand(&self, lists: &ListArray, carried: &Batch) -> Result<Batch> {
        let offsets = lists.value_offsets();
        let (first, span) = (offsets[0] as usize, (offsets[lists.len()] - offsets[0]) as usize);
        self.job.reserve_rows(span, 16 * (carried.columns.len() + 1))?;
        let length =
            |row: usize| if lists.is_valid(row) { (offsets[row + 1] - offsets[row]) as usize } else { 0 };
        let height = |row: usize| length(row).max(usize::from(self.outer));
        let rows = (0..lists.len()).map(height).sum();
        let mut batch = Batch { columns: Vec::new(), rows };
        if !carried.columns.is_empty() {
            let mut parents = Vec::with_capacity(rows);
            (0..lists.len()).for_each(|row| parents.resize(parents.len() + height(row), row as u32));
            batch = carried.take(&parents.into())?;
        }
        let places = || (0..lists.len()).flat_map(|row| (0..height(row)).map(move |at| (row, at)));
        let present = |&(row, at): &(usize, usize)| at < length(row);
        if self.element && rows == span && (0..lists.len()).all(|row| length(row) == height(row)) {
            batch.columns.push(lists.values().slice(first, span));
        } else if self.element {
            let index = |place| Some(place).filter(present).map(|(row, at)| offsets[row] as u32 + at as u32);
            batch.columns.push(batch::take(lists.values(), &places().map(index).collect::<UInt32Array>())?);
        }
        if self.position {
            let position = |place| Some(place).filter(present).map(|(_, at)| at as i64);
            batch.columns.push(Arc::new(places().map(position).collect::<Int64Array>()));
        }
        Ok(batch)
    }
}
