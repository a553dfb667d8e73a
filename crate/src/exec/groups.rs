//! Numbers the distinct keys of a stream 0, 1, 2... in the order first seen.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, UInt32Type};
use arrow_schema::DataType;

use super::coder::{Coder, or_null};
use super::keys::words;
use crate::batch::slots::{Picked, RUN, Slots};
use crate::batch::{Batch, hash};

const UNSET: u32 = u32::MAX;

/// Keys of any width go through a chain of tables: each numbers the pairs of the number so far and 64 more
/// bits of the key. Most keys need one table.
#[derive(Default)]
pub struct Groups {
    coders: Vec<Coder>,
    tables: Vec<Table>,
    /// For a key that is one text: the group of each code, with null first.
    by_code: Vec<u32>,
    /// The places in it that are set, since there may be far more codes than a batch has rows.
    codes_met: Vec<u32>,
    count: usize,
}

pub struct Numbered {
    /// The group of each row.
    pub ids: Vec<u32>,
    /// The first row of each group that is new.
    pub firsts: Vec<u32>,
}

/// The top bit of a number is left free, to mark the next word as null.
const NULL_CODE: u32 = u32::MAX >> 1;

impl Groups {
    pub fn count(&self) -> usize {
        self.count
    }

    /// Besides the types of a batch, a key may be a `UInt32` column of codes or of groups' numbers.
    pub fn number(&mut self, keys: &Batch) -> Numbered {
        self.number_in(keys, false)
    }

    /// Numbers one batch's keys from 0. A `Groups` is used in this way or in the other, never in both.
    pub fn number_afresh(&mut self, keys: &Batch) -> Numbered {
        self.tables.iter_mut().for_each(Table::clear);
        self.codes_met.drain(..).for_each(|place| self.by_code[place as usize] = UNSET);
        self.count = 0;
        self.number_in(keys, true)
    }

    fn number_in(&mut self, keys: &Batch, is_alone: bool) -> Numbered {
        self.coders.resize_with(keys.columns.len(), Coder::default);
        let (mut codes, mut narrow, mut wide) = (Vec::new(), Vec::new(), Vec::new());
        for (column, coder) in keys.columns.iter().zip(&mut self.coders) {
            let nulls = column.nulls();
            match column.data_type() {
                DataType::UInt32 => {
                    let values = column.as_primitive::<UInt32Type>().values();
                    codes.push(or_null(values, nulls, NULL_CODE));
                }
                DataType::Utf8View | DataType::Dictionary(..) | DataType::List(_) => {
                    codes.push(coder.codes(column, NULL_CODE));
                }
                DataType::Date32 => {
                    let values = column.as_primitive::<Date32Type>().values();
                    narrow.push(or_null(bytemuck::cast_slice(values), nulls, 1 << 31));
                }
                // Among one batch's own keys, numbers that lie close together need only their low halves.
                DataType::Int64 if is_alone && lie_close(&words(column)) => {
                    let halves: Vec<_> = words(column).iter().map(|&word| word as u32 & NULL_CODE).collect();
                    narrow.push(or_null(&halves, nulls, 1 << 31));
                }
                _ => wide.push(column),
            }
        }
        let mut ids = codes.pop().unwrap_or_else(|| vec![0; keys.rows]);
        if keys.columns.len() == 1 && narrow.is_empty() && wide.is_empty() {
            // Until a null comes, the codes are the groups' numbers as they stand.
            if !is_alone
                && self.by_code.is_empty()
                && self.coders[0].counts_up()
                && keys.columns[0].null_count() == 0
            {
                return self.find_firsts(ids, self.coders[0].len());
            }
            return self.number_codes(ids);
        }
        narrow.append(&mut codes);
        self.tables.resize_with(wide.len() + narrow.len().div_ceil(2), Table::default);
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
            table.refine(&mut ids, &values);
        }
        for (pair, table) in narrow.chunks(2).zip(tables) {
            let both = pair[0].iter().zip(&pair[pair.len() - 1]);
            table.refine(
                &mut ids,
                &both.map(|(&a, &b)| i64::from(a) << 32 | i64::from(b)).collect::<Vec<_>>(),
            );
        }
        let total =
            self.tables.last().map_or(usize::from(keys.rows > 0).max(self.count), |table| table.keys.len());
        self.find_firsts(ids, total)
    }

    fn number_codes(&mut self, mut ids: Vec<u32>) -> Numbered {
        if self.by_code.is_empty() {
            self.by_code.extend([UNSET].into_iter().chain(0..self.count as u32));
        }
        self.by_code.resize(self.coders[0].len() + 1, UNSET);
        let mut firsts = Vec::new();
        for (id, row) in ids.iter_mut().zip(0..) {
            let place = (*id + 1) & NULL_CODE;
            let group = &mut self.by_code[place as usize];
            if *group == UNSET {
                self.codes_met.push(place);
                *group = (self.count + firsts.len()) as u32;
                firsts.push(row);
            }
            *id = *group;
        }
        self.count += firsts.len();
        Numbered { ids, firsts }
    }

    fn find_firsts(&mut self, ids: Vec<u32>, total: usize) -> Numbered {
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

fn lie_close(values: &[i64]) -> bool {
    let near = |value: i64| value.wrapping_sub(values[0]).wrapping_add(1 << 30) as u64;
    values.iter().fold(0, |bits, &value| bits | near(value)) < 1 << 31
}

#[derive(Default)]
struct Table {
    slots: Slots,
    keys: Vec<Pair>,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C, packed(4))]
struct Pair {
    word: i64,
    prefix: u32,
}

impl Table {
    fn clear(&mut self) {
        self.slots.clear();
        self.keys.clear();
    }

    /// Replaces each number by that of its pair with a word.
    fn refine(&mut self, ids: &mut [u32], words: &[i64]) {
        let (mut hashes, mut guesses, mut missed) = ([0; RUN], [0; RUN], Picked::default());
        for (ids, words) in ids.chunks_mut(RUN).zip(words.chunks(RUN)) {
            let keys = || ids.iter().zip(words).map(|(&prefix, &word)| Pair { word, prefix });
            hashes
                .iter_mut()
                .zip(keys())
                .for_each(|(hash, key)| *hash = hash::pair(key.word as u64, key.prefix.into()));
            let guesses = &mut guesses[..ids.len()];
            guesses.iter_mut().zip(&hashes).for_each(|(guess, &hash)| *guess = self.slots.guess(hash));
            let is_missed = |(key, guess): (Pair, &mut u32)| {
                let Some(last) = self.keys.len().checked_sub(1) else { return true };
                *guess = (*guess).min(last as u32);
                let own = self.keys[*guess as usize];
                (own.word != key.word) | (own.prefix != key.prefix)
            };
            missed.pick(keys().zip(&mut *guesses).map(is_missed));
            for at in missed.iter() {
                let key = Pair { word: words[at], prefix: ids[at] };
                guesses[at] = self.slots.number(hashes[at], |id| self.keys[id] == key);
                if guesses[at] as usize == self.keys.len() {
                    self.keys.push(key);
                }
            }
            ids.copy_from_slice(guesses);
        }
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
