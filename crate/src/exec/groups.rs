//! Numbers the distinct keys of a stream 0, 1, 2... in the order first seen.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, UInt32Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use hashbrown::HashTable;

use super::keys::{array_text, words};
use crate::batch::{Batch, Coded, Interner, hash};

const UNSET: u32 = u32::MAX;

/// Gives the texts of one column codes that hold from batch to batch.
#[derive(Default)]
pub struct Coder {
    pub interner: Interner,
    /// The last dictionary met, and the codes here of those of its texts that have been used.
    dictionary: Option<ArrayRef>,
    known: Vec<u32>,
}

impl Coder {
    /// A code for each row, or `null`.
    pub fn codes(&mut self, column: &ArrayRef, null: u32) -> Vec<u32> {
        let (rows, nulls, interner) = (column.len(), column.nulls(), &mut self.interner);
        let Some(Coded { codes, dictionary }) = Coded::of(column) else {
            return match column.as_string_view_opt() {
                Some(text) => map_valid(rows, nulls, null, |row| interner.intern_row(text, row)),
                None => map_valid(rows, nulls, null, |row| interner.intern(&array_text(column, row))),
            };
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
}

#[inline(always)]
fn map_valid(
    rows: usize,
    nulls: Option<&NullBuffer>,
    null: u32,
    mut code: impl FnMut(usize) -> u32,
) -> Vec<u32> {
    let mut codes = vec![null; rows];
    let whole = nulls.is_none().then_some((0, rows));
    for (start, end) in nulls.into_iter().flat_map(NullBuffer::valid_slices).chain(whole) {
        codes[start..end].iter_mut().zip(start..).for_each(|(slot, row)| *slot = code(row));
    }
    codes
}

/// Keys of any width go through a chain of small tables: each numbers the pairs of the number so far and 64
/// more bits of the key. An entry is 16 bytes, and most keys need one table.
#[derive(Default)]
pub struct Groups {
    coders: Vec<Coder>,
    tables: Vec<HashTable<Entry>>,
    /// For a key that is one text: the group of each code, with null first.
    by_code: Vec<u32>,
    count: usize,
}

struct Entry {
    word: u64,
    prefix: u32,
    id: u32,
}

pub struct Numbered {
    /// The group of each row.
    pub ids: Vec<u32>,
    /// The first row of each group that is new.
    pub firsts: Vec<u32>,
}

impl Groups {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Forgets the groups, but not the codes of texts.
    pub fn clear(&mut self) {
        self.tables.iter_mut().for_each(HashTable::clear);
        self.by_code.clear();
        self.count = 0;
    }

    /// Besides the types of a batch, a key may be a `UInt32` column of numbers that a `Groups` gave.
    pub fn number(&mut self, keys: &Batch) -> Numbered {
        self.coders.resize_with(keys.columns.len(), Coder::default);
        let (mut codes, mut days, mut wide) = (Vec::new(), Vec::new(), Vec::new());
        for (column, coder) in keys.columns.iter().zip(&mut self.coders) {
            match column.data_type() {
                DataType::UInt32 => codes.insert(0, column.as_primitive::<UInt32Type>().values().to_vec()),
                DataType::Utf8View | DataType::Dictionary(..) | DataType::List(_) => {
                    codes.push(coder.codes(column, NULL_CODE));
                }
                DataType::Date32 => {
                    let values = column.as_primitive::<Date32Type>().values();
                    days.push(map_valid(keys.rows, column.nulls(), 1 << 31, |row| values[row] as u32));
                }
                _ => wide.push(column),
            }
        }
        let only_codes = codes.len() == 1 && days.is_empty() && wide.is_empty();
        let mut ids = if codes.is_empty() { vec![0; keys.rows] } else { codes.remove(0) };
        codes.append(&mut days);
        self.tables.resize_with(wide.len() + codes.len().div_ceil(2), HashTable::new);
        let mut tables = self.tables.iter_mut();
        for (column, table) in wide.into_iter().zip(&mut tables) {
            let mut values = words(column);
            if let Some(nulls) = column.logical_nulls().filter(|nulls| nulls.null_count() > 0) {
                let mut cleared = values.to_vec();
                for row in (!nulls.inner()).set_indices() {
                    (cleared[row], ids[row]) = (0, ids[row] | 1 << 31);
                }
                values = cleared.into();
            }
            refine(table, &mut ids, values.iter().map(|&word| word as u64));
        }
        for (pair, table) in codes.chunks(2).zip(tables) {
            let both = pair[0].iter().zip(&pair[pair.len() - 1]);
            refine(table, &mut ids, both.map(|(&a, &b)| u64::from(a) << 32 | u64::from(b)));
        }
        if only_codes { self.number_codes(ids) } else { self.find_firsts(ids) }
    }

    fn number_codes(&mut self, mut ids: Vec<u32>) -> Numbered {
        self.by_code.resize(self.coders[0].interner.len() + 1, UNSET);
        let mut firsts = Vec::new();
        for (id, row) in ids.iter_mut().zip(0..) {
            let group = &mut self.by_code[((*id + 1) & NULL_CODE) as usize];
            if *group == UNSET {
                *group = (self.count + firsts.len()) as u32;
                firsts.push(row);
            }
            *id = *group;
        }
        self.count += firsts.len();
        Numbered { ids, firsts }
    }

    fn find_firsts(&mut self, ids: Vec<u32>) -> Numbered {
        let total = self.tables.last().map_or(usize::from(!ids.is_empty()).max(self.count), HashTable::len);
        let new = total - self.count;
        let (mut firsts, mut found) = (vec![0; new + 1], 0);
        // No branch on whether a row is new, which would be mispredicted half the time.
        for (&id, row) in ids.iter().zip(0..) {
            if found == new {
                break;
            }
            firsts[found] = row;
            found += usize::from(id as usize == self.count + found);
        }
        firsts.pop();
        self.count = total;
        Numbered { ids, firsts }
    }
}

/// The top bit of a number is left free, to mark the next word as null.
const NULL_CODE: u32 = u32::MAX >> 1;

#[inline]
fn refine(table: &mut HashTable<Entry>, ids: &mut [u32], words: impl Iterator<Item = u64>) {
    let hash_of = |prefix: u32, word: u64| hash::widen(hash::finish(hash::mix(0, word) ^ u64::from(prefix)));
    for (id, word) in ids.iter_mut().zip(words) {
        let (prefix, hash) = (*id, hash_of(*id, word));
        *id = match table.find(hash, |entry| entry.word == word && entry.prefix == prefix) {
            Some(entry) => entry.id,
            None => {
                let id = table.len() as u32;
                table.insert_unique(hash, Entry { word, prefix, id }, |entry| {
                    hash_of(entry.prefix, entry.word)
                });
                id
            }
        };
    }
}

/// Rows in the order of their groups, and otherwise as they were; then where each group starts, and the end.
pub fn sort_by_group(ids: &[u32], groups: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; groups + 2];
    ids.iter().for_each(|&id| starts[id as usize + 2] += 1);
    (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    let mut rows = vec![0; ids.len()];
    for (&id, row) in ids.iter().zip(0..) {
        let next = &mut starts[id as usize + 1];
        rows[*next as usize] = row;
        *next += 1;
    }
    starts.pop();
    (rows, starts)
}
