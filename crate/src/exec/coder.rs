//! Gives the texts of one column codes that hold from batch to batch.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;

use super::keys::array_text;
use crate::batch::{Coded, Interner};

const UNSET: u32 = u32::MAX;

#[derive(Default)]
pub struct Coder {
    /// The dictionary of every batch so far, as of a kept table. Its codes serve as they are.
    adopted: Option<ArrayRef>,
    adopted_hashes: Vec<u32>,
    interner: Interner,
    /// The last dictionary met, and the codes here of those of its texts that have been used.
    dictionary: Option<ArrayRef>,
    known: Vec<u32>,
}

impl Coder {
    /// One more than the greatest code that it may have given.
    pub fn len(&self) -> usize {
        self.adopted.as_ref().map_or(self.interner.len(), |dictionary| dictionary.len())
    }

    /// Whether the codes are 0, 1, 2... in the order first seen.
    pub fn counts_up(&self) -> bool {
        self.adopted.is_none()
    }

    /// The hash of each text, by code.
    pub fn hashes(&mut self) -> &[u32] {
        let Some(texts) = self.adopted.as_ref().map(AsArray::as_string_view) else {
            return self.interner.hashes();
        };
        let missing = self.adopted_hashes.len()..texts.len();
        self.adopted_hashes.extend(missing.map(|code| Interner::hash_row(texts, code)));
        &self.adopted_hashes
    }

    /// A code for each row, or `null`.
    pub fn codes(&mut self, column: &ArrayRef, null: u32) -> Vec<u32> {
        let (rows, nulls, coded) = (column.len(), column.nulls(), Coded::of(column));
        if let Some(Coded { codes, dictionary }) = coded
            && self.adopts(dictionary)
        {
            return or_null(codes.values(), nulls, null);
        }
        self.disown();
        let interner = &mut self.interner;
        let Some(Coded { codes, dictionary }) = coded else {
            let Some(text) = column.as_string_view_opt() else {
                return map_valid(rows, nulls, null, |row| interner.intern(&array_text(column, row)));
            };
            return fill_valid(rows, nulls, null, |start, codes| interner.intern_rows(text, start, codes));
        };
        if !self.dictionary.as_ref().is_some_and(|last| Arc::ptr_eq(last, dictionary)) {
            self.dictionary = Some(dictionary.clone());
            self.known.clear();
            self.known.resize(dictionary.len(), UNSET);
        }
        let (codes, texts) = (codes.values(), dictionary.as_string_view());
        map_valid(rows, nulls, null, |row| {
            let known = &mut self.known[codes[row] as usize];
            if *known == UNSET {
                *known = interner.intern_row(texts, codes[row] as usize);
            }
            *known
        })
    }

    /// One dictionary for the texts of every thread's coder, and what the codes of each have become, if
    /// they have changed.
    pub fn unite(mut coders: Vec<Self>) -> (ArrayRef, Vec<Option<Vec<u32>>>) {
        let adopted = coders.first().and_then(|first| first.adopted.clone());
        if let Some(dictionary) = adopted.filter(|first| coders.iter_mut().all(|coder| coder.adopts(first))) {
            return (dictionary, vec![None; coders.len()]);
        }
        coders.iter_mut().for_each(Self::disown);
        let mut interners = coders.into_iter().map(|coder| coder.interner);
        let mut all = interners.next().unwrap_or_default();
        let recode = |interner: Interner| Some(intern_all(&mut all, &interner.finish()));
        let recodings = [None].into_iter().chain(interners.map(recode)).collect();
        (all.finish(), recodings)
    }

    fn adopts(&mut self, dictionary: &ArrayRef) -> bool {
        self.interner.is_empty()
            && Arc::ptr_eq(self.adopted.get_or_insert_with(|| dictionary.clone()), dictionary)
    }

    /// Interns the adopted texts. They are distinct, so each keeps its code.
    fn disown(&mut self) {
        if let Some(dictionary) = self.adopted.take() {
            intern_all(&mut self.interner, &dictionary);
            self.adopted_hashes.clear();
        }
    }
}

fn intern_all(interner: &mut Interner, texts: &ArrayRef) -> Vec<u32> {
    let mut codes = vec![0; texts.len()];
    interner.intern_rows(texts.as_string_view(), 0, &mut codes);
    codes
}

pub fn or_null(values: &[u32], nulls: Option<&NullBuffer>, null: u32) -> Vec<u32> {
    let mut values = values.to_vec();
    nulls.iter().for_each(|nulls| (!nulls.inner()).set_indices().for_each(|row| values[row] = null));
    values
}

#[inline(always)]
fn map_valid(
    rows: usize,
    nulls: Option<&NullBuffer>,
    null: u32,
    mut code: impl FnMut(usize) -> u32,
) -> Vec<u32> {
    fill_valid(rows, nulls, null, |start, codes| {
        codes.iter_mut().zip(start..).for_each(|(slot, row)| *slot = code(row))
    })
}

/// Has `fill` give the codes of each run of rows that are not null.
#[inline(always)]
fn fill_valid(
    rows: usize,
    nulls: Option<&NullBuffer>,
    null: u32,
    mut fill: impl FnMut(usize, &mut [u32]),
) -> Vec<u32> {
    let mut codes = vec![null; rows];
    let whole = nulls.is_none().then_some((0, rows));
    for (start, end) in nulls.into_iter().flat_map(NullBuffer::valid_slices).chain(whole) {
        fill(start, &mut codes[start..end]);
    }
    codes
}
