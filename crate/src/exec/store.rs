//! Holds a stream's rows in memory, with repeated text as codes into one dictionary for each column.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{Array, UInt32Array};
use rayon::prelude::*;

use super::coder::Coder;
use super::keys::{self, Key};
use super::stream::{Consumer, Position, Stream, in_order};
use crate::batch::{self, Batch, Type};
use crate::error::Result;

/// A column with more distinct texts than this is coded only while they repeat.
const FEW_TEXTS: usize = 1 << 17;

/// The rows of a stream, batch for batch.
pub fn cache(stream: Stream) -> Result<Vec<Batch>> {
    let types = stream.types();
    let stores = stream.drive(&|| Store::new(&types))?;
    Ok(finish(stores).into_iter().map(|(batch, ())| batch).collect())
}

/// All the rows of a stream as one batch.
pub fn gather(stream: Stream) -> Result<Batch> {
    let (job, types) = (stream.executor.job, stream.types());
    let batches = cache(stream)?;
    let rows: usize = batches.iter().map(|batch| batch.rows).sum();
    job.reserve_rows(rows, 0)?;
    // Each column's parts are freed as soon as it is whole.
    let mut parts = vec![Vec::new(); types.len()];
    for batch in batches {
        parts.iter_mut().zip(batch.columns).for_each(|(parts, column)| parts.push(column));
    }
    let column =
        |(parts, ty): (Vec<_>, _)| job.reserve_rows(rows, 16).and_then(|()| batch::concat(&parts, ty));
    Ok(Batch { columns: parts.into_par_iter().zip(&types).map(column).collect::<Result<_>>()?, rows })
}

impl Consumer for Store<()> {
    fn push(&mut self, position: Position, batch: Batch) -> Result<()> {
        let batch = self.encode(batch);
        self.keep(position, batch, ());
        Ok(())
    }
}

/// One thread's batches, each with a note `T`. Until [`finish`], text that it coded is bare `UInt32` codes.
pub struct Store<T> {
    coders: Vec<Option<Coder>>,
    /// Codes text however seldom it repeats.
    pub insists: bool,
    rows: usize,
    batches: Vec<(Position, (Batch, T))>,
}

impl<T> Store<T> {
    pub fn new(types: &[Type]) -> Self {
        let coders = types.iter().map(|ty| (*ty == Type::String).then(Coder::default)).collect();
        Self { coders, insists: false, rows: 0, batches: Vec::new() }
    }

    pub fn encode(&mut self, mut batch: Batch) -> Batch {
        for (column, coder) in batch.columns.iter_mut().zip(&mut self.coders) {
            let repeats = |coder: &&mut Coder| {
                self.insists || !coder.counts_up() || coder.len() < FEW_TEXTS.max(self.rows / 4)
            };
            *column = match coder.as_mut().filter(repeats) {
                Some(coder) => {
                    Arc::new(UInt32Array::new(coder.codes(column, 0).into(), column.nulls().cloned()))
                }
                None => column.clone(),
            };
        }
        self.rows += batch.rows;
        batch
    }

    /// [`Key::hash_into`] for a column of an encoded batch.
    pub fn hash_into(&mut self, batch: &Batch, position: usize, hashes: &mut [u64]) {
        let column = &batch.columns[position];
        match (column.as_primitive_opt::<UInt32Type>(), &mut self.coders[position]) {
            (Some(codes), Some(coder)) => {
                let (known, values) = (coder.hashes(), codes.values());
                keys::fold(&codes.nulls().cloned(), hashes, |row| known[values[row] as usize].into());
            }
            _ => Key::new(column).hash_into(hashes),
        }
    }

    pub fn keep(&mut self, position: Position, batch: Batch, note: T) {
        self.batches.push((position, (batch.compact(), note)));
    }

    pub fn notes(&mut self) -> impl Iterator<Item = &mut T> {
        self.batches.iter_mut().map(|(_, (_, note))| note)
    }
}

/// Every thread's batches in stream order.
pub fn finish<T: Send>(mut stores: Vec<Store<T>>) -> Vec<(Batch, T)> {
    let mut columns: Vec<Vec<Coder>> = Vec::new();
    for store in &mut stores {
        columns.resize_with(store.coders.len(), Vec::new);
        columns
            .iter_mut()
            .zip(store.coders.drain(..))
            .for_each(|(column, coder)| column.push(coder.unwrap_or_default()));
    }
    let united: Vec<_> = columns.into_par_iter().map(Coder::unite).collect();
    stores.par_iter_mut().enumerate().for_each(|(thread, store)| {
        for (_, (batch, _)) in &mut store.batches {
            for (column, (dictionary, recodings)) in batch.columns.iter_mut().zip(&united) {
                let Some(codes) = column.as_primitive_opt::<UInt32Type>() else { continue };
                let codes = match &recodings[thread] {
                    None => codes.clone(),
                    Some(recoding) => codes.unary(|code| recoding.get(code as usize).copied().unwrap_or(0)),
                };
                *column = batch::coded(codes, dictionary.clone());
            }
        }
    });
    in_order(stores.into_iter().flat_map(|store| store.batches))
}
