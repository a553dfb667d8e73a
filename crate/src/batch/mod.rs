//! Rows in memory: Arrow arrays of seven types, and quick ways to read, build and intern text.

pub mod calendar;
mod cell;
pub mod hash;
mod interner;
pub mod slots;
mod text;
mod types;
mod value;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, ListArray, UInt32Array, new_empty_array};
use arrow_select::filter::FilterBuilder;

pub use cell::{Cell, Cells};
pub use interner::Interner;
pub use text::{Coded, INLINE, Text, TextBuilder, coded, same_bytes, view, view_of};
pub use types::{Field, MICROS_PER_DAY, MICROS_PER_SECOND, Type};
pub use value::Value;

use crate::error::Result;

/// Columns of one length. There may be none, as under `count(*)`.
#[derive(Debug, Clone)]
pub struct Batch {
    pub columns: Vec<ArrayRef>,
    pub rows: usize,
}

impl Batch {
    pub fn slice(&self, offset: usize, rows: usize) -> Self {
        if rows == self.rows {
            return self.clone();
        }
        Self { columns: self.columns.iter().map(|column| column.slice(offset, rows)).collect(), rows }
    }

    pub fn select(&self, positions: &[usize]) -> Self {
        Self { columns: positions.iter().map(|&at| self.columns[at].clone()).collect(), rows: self.rows }
    }

    /// The rows at `indices`; a null index gives a row of nulls.
    pub fn take(&self, indices: &UInt32Array) -> Result<Self> {
        let columns = self.columns.iter().map(|column| take(column, indices)).collect::<Result<_>>()?;
        Ok(Self { columns, rows: indices.len() })
    }

    pub fn filter(&self, keep: &BooleanArray) -> Result<Self> {
        let filter = FilterBuilder::new(keep).optimize().build();
        let columns = self.columns.iter().map(|column| filter.filter(column)).collect::<Result<_, _>>()?;
        Ok(Self { columns, rows: filter.count() })
    }

    /// A batch that no longer holds on to the chunks that it was read from. Call it before keeping one.
    pub fn compact(&self) -> Self {
        Self { columns: self.columns.iter().map(compact).collect(), rows: self.rows }
    }

    pub fn concat(batches: &[Self], types: &[Type]) -> Result<Self> {
        let column = |(index, ty)| concat(batches.iter().map(|batch: &Self| &batch.columns[index]), ty);
        let columns = types.iter().enumerate().map(column).collect::<Result<_>>()?;
        Ok(Self { columns, rows: batches.iter().map(|batch| batch.rows).sum() })
    }
}

pub fn take(column: &ArrayRef, indices: &UInt32Array) -> Result<ArrayRef> {
    Ok(arrow_select::take::take(column, indices, None)?)
}

/// The column with exactly [`Type::arrow`]'s layout: coded text becomes plain text.
pub fn plain(column: &ArrayRef) -> ArrayRef {
    match Coded::of(column) {
        Some(coded) => Arc::new(coded.decode()),
        None => column.clone(),
    }
}

/// Joins columns end to end. Text stays coded only if every part shares one dictionary.
pub fn concat<'a>(parts: impl IntoIterator<Item = &'a ArrayRef>, ty: &Type) -> Result<ArrayRef> {
    let parts: Vec<_> = parts.into_iter().collect();
    if parts.is_empty() {
        return Ok(new_empty_array(&ty.arrow()));
    }
    if let Some((codes, dictionary)) = Coded::shared(parts.iter().copied()) {
        let codes =
            arrow_select::concat::concat(&codes.into_iter().map(|codes| codes as _).collect::<Vec<_>>())?;
        return Ok(coded(codes.as_primitive().clone(), dictionary.clone()));
    }
    let parts: Vec<_> = parts.into_iter().map(plain).collect();
    Ok(arrow_select::concat::concat(&parts.iter().map(AsRef::as_ref).collect::<Vec<_>>())?)
}

/// See [`Batch::compact`]. A dictionary is left alone: it owns its text, and may be shared.
pub fn compact(column: &ArrayRef) -> ArrayRef {
    if let Some(text) = column.as_string_view_opt() {
        Arc::new(text.gc())
    } else if let Some(list) = column.as_list_opt::<i32>() {
        let (field, offsets, values, nulls) = list.clone().into_parts();
        Arc::new(ListArray::new(field, offsets, compact(&values), nulls))
    } else {
        column.clone()
    }
}
