//! Window functions. Rows are clustered by partition; each batch is then sorted and worked on alone.

mod functions;

use std::sync::Arc;

use super::groups::{Groups, sort_by_group};
use super::sorter::Sorter;
use super::store::gather;
use super::stream::{Emit, Stream};
use super::{BATCH_ROWS, exchange};
use crate::batch::{Batch, Type};
use crate::error::Result;
use crate::job::Job;
use crate::plan::{SortKey, Var, WindowFunction};
use functions::Partitions;

struct Window<'a> {
    job: &'a Job,
    columns: Vec<Var>,
    partition: Vec<usize>,
    order: Vec<SortKey<usize>>,
    functions: Vec<(Type, &'a WindowFunction)>,
}

pub fn compile<'a>(
    mut input: Stream<'a>,
    partition: &[Var],
    order: &[SortKey],
    functions: &'a [(Var, WindowFunction)],
    limit: Option<usize>,
) -> Result<Stream<'a>> {
    let executor = input.executor;
    let columns = input.columns.iter().chain(functions.iter().map(|(column, _)| column)).cloned().collect();
    let window = Arc::new(Window {
        job: executor.job,
        columns: input.columns.clone(),
        partition: input.positions_of(partition),
        order: order.iter().map(|key| key.with(input.position(&key.column))).collect(),
        functions: functions.iter().map(|(column, function)| (column.ty.clone(), function)).collect(),
    });
    if let Some(limit) = limit {
        let (window, columns) = (window.clone(), input.columns.clone());
        input = input.then(columns, move || {
            let (window, mut groups) = (window.clone(), Groups::default());
            Box::new(move |batch, emit| emit(window.candidates(&batch, &mut groups, limit)?))
        });
    }
    if partition.is_empty() {
        let batch = gather(input)?;
        executor.job.reserve_rows(batch.rows, 32 + 16 * batch.columns.len())?;
        let mut rows: Vec<_> = (0..batch.rows as u32).collect();
        Sorter::new(&batch, &window.order, Some(executor.job)).sort(&mut rows);
        executor.job.check()?;
        return Ok(Stream::sliced(executor, columns, window.extend(&batch, &rows, &[0, batch.rows as u32])?));
    }
    if !input.is_clustered_by(partition.iter()) {
        input = exchange::cluster(input, partition)?;
    }
    // Batches are cut between partitions, which may be finer than the clusters that came in.
    input.clustered = Some(partition.iter().map(|column| column.id).collect());
    Ok(input.then(columns, move || {
        let (window, mut groups) = (window.clone(), Groups::default());
        Box::new(move |batch, emit| window.apply(&batch, &mut groups, emit))
    }))
}

impl Window<'_> {
    /// Each partition's best `limit` rows in this batch; and its first row, which fixes its place in the result.
    fn candidates(&self, batch: &Batch, groups: &mut Groups, limit: usize) -> Result<Batch> {
        let numbered = groups.number_afresh(&batch.select(&self.partition));
        let (mut rows, starts) = sort_by_group(&numbered.ids, groups.count());
        let (sorter, mut kept) = (Sorter::new(batch, &self.order, None), vec![false; batch.rows]);
        numbered.firsts.iter().for_each(|&row| kept[row as usize] = true);
        for ends in starts.windows(2) {
            let best = sorter.best(&mut rows[ends[0] as usize..ends[1] as usize], limit);
            best.iter().for_each(|&row| kept[row as usize] = true);
        }
        batch.filter(&kept.into())
    }
    fn apply(&self, batch: &Batch, groups: &mut Groups, emit: Emit) -> Result<()> {
        let ids = groups.number_afresh(&batch.select(&self.partition)).ids;
        let (mut rows, starts) = sort_by_group(&ids, groups.count());
        let sorter = Sorter::new(batch, &self.order, None);
        let mut rest = &starts[..];
        while rest.len() > 1 {
            let count = rest[1..].partition_point(|&end| (end - rest[0]) as usize <= BATCH_ROWS).max(1);
            let rows = &mut rows[rest[0] as usize..rest[count] as usize];
            let starts: Vec<_> = rest[..=count].iter().map(|start| start - rest[0]).collect();
            starts.windows(2).for_each(|ends| sorter.sort(&mut rows[ends[0] as usize..ends[1] as usize]));
            emit(self.extend(batch, rows, &starts)?)?;
            rest = &rest[count..];
        }
        Ok(())
    }

    /// The given rows with a column for each function. They are in order, and partitions begin at `starts`.
    fn extend(&self, batch: &Batch, rows: &[u32], starts: &[u32]) -> Result<Batch> {
        let in_place = rows.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let sorted = match rows.first() {
            Some(&first) if in_place => batch.slice(first as usize, rows.len()),
            _ => batch.take(&rows.to_vec().into())?,
        };
        let partitions =
            Partitions { job: self.job, batch: &sorted, columns: &self.columns, order: &self.order, starts };
        let mut result = sorted.clone();
        for (returns, function) in &self.functions {
            result.columns.push(partitions.compute(function, returns)?);
        }
        Ok(result)
    }
}
