//! The values of a distinct aggregate, each with its group, until all threads' can be told apart.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{Array, Int64Array, UInt32Array};
use rayon::prelude::*;

use super::merge;
use crate::batch::{Batch, Coded, Type, coded};
use crate::error::Result;
use crate::exec::coder::or_null;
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
    ) -> Result<Vec<Pairs>> {
        let mut stores: Vec<_> = threads.into_iter().map(|thread| thread.store).collect();
        stores.par_iter_mut().zip(renumberings).for_each(|(store, renumbering)| {
            store.notes().flatten().for_each(|id| *id = renumbering[*id as usize]);
        });
        let pairs = store::finish(stores);
        job.reserve_rows(pairs.iter().map(|(values, _)| values.rows).sum(), 16)?;
        if types == [Type::String] {
            return Ok(one_text(pairs, groups));
        }
        let with_ids = |(mut values, ids): Pairs| {
            values.columns.push(Arc::new(Int64Array::from_iter_values(ids.into_iter().map(i64::from))));
            values
        };
        let batches = pairs.into_par_iter().map(with_ids).collect();
        let (mut values, _) = merge::distinct(batches, &[types, &[Type::Bigint]].concat(), true, job)?;
        let ids = values.columns.pop().map(|ids| words(&ids)).unwrap_or_default();
        Ok(vec![(values, ids.iter().map(|&id| id as u32).collect())])
    }
}

/// Taken group by group, a code is a repeat if the last group that had it is this one. That needs no hashing.
/// The groups are dealt into shares, which threads work on apart.
fn one_text(pairs: Vec<Pairs>, groups: usize) -> Vec<Pairs> {
    const SHARES: u32 = 64;
    let first = pairs.first().and_then(|(values, _)| Coded::of(&values.columns[0]));
    let Some(dictionary) = first.map(|first| first.dictionary.clone()) else { return Vec::new() };
    let null = dictionary.len() as u32;
    let deal = |(values, ids): Pairs| {
        let codes = values.columns[0].as_dictionary::<UInt32Type>().keys();
        let codes = or_null(codes.values(), codes.nulls(), null);
        let (rows, starts) =
            sort_by_group(&ids.iter().map(|id| id % SHARES).collect::<Vec<_>>(), SHARES as usize);
        (rows.iter().map(|&row| (ids[row as usize], codes[row as usize])).collect::<Vec<_>>(), starts)
    };
    let dealt: Vec<_> = pairs.into_par_iter().map(deal).collect();
    let firsts = |last_group: &mut Vec<u32>, share: usize| {
        let own =
            dealt.iter().map(|(pairs, starts)| &pairs[starts[share] as usize..starts[share + 1] as usize]);
        let own = own.collect::<Vec<_>>().concat();
        let places: Vec<_> = own.iter().map(|(id, _)| id / SHARES).collect();
        let (mut ids, mut codes, mut count) = (vec![0; own.len()], vec![0; own.len()], 0);
        for row in sort_by_group(&places, groups.div_ceil(SHARES as usize)).0 {
            let (id, code) = own[row as usize];
            (ids[count], codes[count]) = (id, code);
            count += usize::from(std::mem::replace(&mut last_group[code as usize], id) != id);
        }
        ids.truncate(count);
        codes.truncate(count);
        let nulls = codes.contains(&null).then(|| codes.iter().map(|&code| code != null).collect());
        let values = coded(UInt32Array::new(codes.into(), nulls), dictionary.clone());
        (Batch { columns: vec![values], rows: count }, ids)
    };
    let shares =
        (0..SHARES as usize).into_par_iter().with_min_len(SHARES as usize / rayon::current_num_threads());
    shares.map_init(|| vec![u32::MAX; null as usize + 1], firsts).collect()
}
