//! The values of a distinct aggregate, each with its group, until all threads' can be told apart.

use std::sync::Arc;

use arrow_array::{Array, Int64Array, UInt32Array};
use rayon::prelude::*;

use super::merge;
use crate::batch::{Batch, Coded, Type};
use crate::error::Result;
use crate::exec::groups::{Groups, Numbered, sort_by_group};
use crate::exec::keys::words;
use crate::exec::store::{self, Store};
use crate::exec::stream::Position;
use crate::job::Job;

/// Values, and the group of each.
pub type Pairs = (Batch, Vec<u32>);

/// While most pairs are new, only one batch in this many is searched for repeats.
const SAMPLED: usize = 8;

pub struct Distinct {
    seen: Groups,
    store: Store<Vec<u32>>,
    /// How many batches to keep as they are. The merge drops their repeats more cheaply.
    unsearched: usize,
}

impl Distinct {
    pub fn new(types: &[Type]) -> Self {
        let mut store = Store::new(types);
        store.insists = true;
        Self { seen: Groups::default(), store, unsearched: 0 }
    }

    /// The distinct pairs of a batch, for input whose repeats never span batches. Nothing is kept.
    pub fn within(&mut self, values: &Batch, ids: &UInt32Array) -> Result<Pairs> {
        self.unseen(values, ids, Groups::number_afresh)
    }

    pub fn push(&mut self, position: Position, values: Batch, ids: &UInt32Array) -> Result<()> {
        let values = self.store.encode(values);
        if self.unsearched > 0 {
            self.unsearched -= 1;
            self.store.keep(position, values, ids.values().to_vec());
            return Ok(());
        }
        let (new, ids) = self.unseen(&values, ids, Groups::number)?;
        if new.rows > values.rows / 4 * 3 {
            self.unsearched = SAMPLED - 1;
        }
        if new.rows > 0 {
            self.store.keep(position, new, ids);
        }
        Ok(())
    }

    fn unseen(
        &mut self,
        values: &Batch,
        ids: &UInt32Array,
        number: fn(&mut Groups, &Batch) -> Numbered,
    ) -> Result<Pairs> {
        let mut pairs = values.clone();
        pairs.columns.push(Arc::new(ids.clone()));
        let firsts = number(&mut self.seen, &pairs).firsts;
        let ids = firsts.iter().map(|&row| ids.value(row as usize)).collect();
        Ok((values.take(&firsts.into())?, ids))
    }

    /// Every thread's pairs without repeats. Within a group they are in order of first appearance.
    pub fn merge(
        threads: Vec<Self>,
        renumberings: &[Vec<u32>],
        types: &[Type],
        groups: usize,
        job: &Job,
    ) -> Result<Pairs> {
        let mut stores: Vec<_> = threads.into_iter().map(|thread| thread.store).collect();
        for (store, renumbering) in stores.iter_mut().zip(renumberings) {
            store.notes().flatten().for_each(|id| *id = renumbering[*id as usize]);
        }
        let (mut batches, ids): (Vec<_>, Vec<_>) = store::finish(stores).into_iter().unzip();
        job.reserve_rows(ids.iter().map(Vec::len).sum(), 16)?;
        if types == [Type::String] {
            return one_text(&Batch::concat(&batches, types)?, &ids.concat(), groups);
        }
        for (values, ids) in batches.iter_mut().zip(ids) {
            values.columns.push(Arc::new(Int64Array::from_iter_values(ids.into_iter().map(i64::from))));
        }
        let (mut values, _) = merge::distinct(batches, &[types, &[Type::Bigint]].concat(), true, job)?;
        let ids = values.columns.pop().map(|ids| words(&ids)).unwrap_or_default();
        Ok((values, ids.iter().map(|&id| id as u32).collect()))
    }
}

/// Taken group by group, a code is a repeat if the last group that had it is this one. That needs no hashing.
fn one_text(values: &Batch, ids: &[u32], groups: usize) -> Result<Pairs> {
    // Only an empty column is not coded.
    let Some(Coded { codes, dictionary }) = Coded::of(&values.columns[0]) else {
        return Ok((values.clone(), Vec::new()));
    };
    let ((rows, starts), shares) = (sort_by_group(ids, groups), rayon::current_num_threads());
    let share = |share: usize| {
        let bound = |share: usize| {
            starts
                .partition_point(|&start| (start as usize) < rows.len().div_ceil(shares) * share)
                .min(groups)
        };
        let mut last_group = vec![u32::MAX; dictionary.len() + 1];
        let own = &rows[starts[bound(share)] as usize..starts[bound(share + 1)] as usize];
        let (mut firsts, mut owners, mut count) = (vec![0; own.len() + 1], vec![0; own.len() + 1], 0);
        for group in bound(share)..bound(share + 1) {
            for &row in &rows[starts[group] as usize..starts[group + 1] as usize] {
                let code = if codes.is_null(row as usize) {
                    dictionary.len()
                } else {
                    codes.value(row as usize) as usize
                };
                (firsts[count], owners[count]) = (row, group as u32);
                count += usize::from(std::mem::replace(&mut last_group[code], group as u32) != group as u32);
            }
        }
        firsts.truncate(count);
        owners.truncate(count);
        (firsts, owners)
    };
    let (firsts, owners): (Vec<_>, Vec<_>) = (0..shares).into_par_iter().map(share).unzip();
    Ok((values.take(&firsts.concat().into())?, owners.concat()))
}
