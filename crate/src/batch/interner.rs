use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::{ArrayRef, StringViewArray};
use arrow_buffer::Buffer;

use super::hash;
use super::slots::{RUN, Slots};
use super::text::{BLOCK, INLINE, same_bytes};

/// Numbers distinct texts 0, 1, 2... in the order first seen, and keeps a copy of each.
#[derive(Default, Clone)]
pub struct Interner {
    slots: Slots,
    texts: Texts,
    hashes: Vec<u32>,
}

#[derive(Default, Clone)]
struct Texts {
    views: Vec<u128>,
    blocks: Vec<Vec<u8>>,
}

/// A short text is wholly in its view, and is hashed and compared as two words.
#[inline(always)]
fn is_short(view: u128) -> bool {
    view as u32 as usize <= INLINE
}

#[inline(always)]
fn hash<'a>(view: u128, text: impl FnOnce() -> &'a str) -> u32 {
    if is_short(view) { hash::pair(view as u64, (view >> 64) as u64) } else { hash::bytes(text().as_bytes()) }
}

impl Interner {
    pub fn len(&self) -> usize {
        self.hashes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        let view = make_view(text.as_bytes(), 0, 0);
        self.number(hash(view, || text), view, text)
    }

    pub fn intern_row(&mut self, column: &StringViewArray, row: usize) -> u32 {
        self.number(Self::hash_row(column, row), column.views()[row], column.value(row))
    }

    /// Fills `codes` for the rows from `start` on.
    pub fn intern_rows(&mut self, column: &StringViewArray, start: usize, codes: &mut [u32]) {
        let (mut hashes, mut guessed) = ([0; RUN], [0; RUN]);
        for (codes, start) in codes.chunks_mut(RUN).zip((start..).step_by(RUN)) {
            let views = &column.views()[start..][..codes.len()];
            for ((slot, &view), row) in hashes.iter_mut().zip(views).zip(start..) {
                *slot = hash(view, || column.value(row));
            }
            for ((code, known), &hash) in codes.iter_mut().zip(&mut guessed).zip(&hashes) {
                *code = self.slots.guess(hash);
                let last = self.texts.views.len().wrapping_sub(1);
                *known = self.texts.views.get(last.min(*code as usize)).copied().unwrap_or(u128::MAX);
                *code = last.min(*code as usize) as u32;
            }
            for (at, (code, &view)) in codes.iter_mut().zip(views).enumerate() {
                if !self.texts.holds(guessed[at], view, || column.value(start + at)) {
                    *code = self.number(hashes[at], view, column.value(start + at));
                }
            }
        }
    }

    /// The hash of a row's text: the same in every interner, on every platform.
    #[inline(always)]
    pub fn hash_row(column: &StringViewArray, row: usize) -> u32 {
        hash(column.views()[row], || column.value(row))
    }

    /// The hash of each text, by code.
    pub fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    /// The texts by code: a dictionary for [`super::coded`].
    pub fn finish(self) -> ArrayRef {
        let buffers = self.texts.blocks.into_iter().map(Buffer::from_vec).collect();
        // SAFETY: every view was made by `push`, from a `str`, over these blocks.
        Arc::new(unsafe { StringViewArray::new_unchecked(self.texts.views.into(), buffers, None) })
    }

    #[inline(never)]
    fn number(&mut self, hash: u32, view: u128, text: &str) -> u32 {
        let code = self.slots.number(hash, |code| self.texts.holds(self.texts.views[code], view, || text));
        if code as usize == self.len() {
            self.texts.push(view, text.as_bytes());
            self.hashes.push(hash);
        }
        code
    }
}

impl Texts {
    /// Whether the view `own` is of the same text as `view`, which points elsewhere.
    #[inline(always)]
    fn holds<'a>(&self, own: u128, view: u128, text: impl FnOnce() -> &'a str) -> bool {
        if is_short(view) {
            return own == view;
        }
        let (block, offset) = ((own >> 64) as u32 as usize, (own >> 96) as usize);
        own as u64 == view as u64
            && same_bytes(&self.blocks[block][offset..][..own as u32 as usize], text().as_bytes())
    }

    fn push(&mut self, view: u128, text: &[u8]) {
        if is_short(view) {
            return self.views.push(view);
        }
        if self.blocks.last().is_none_or(|block| block.len() + text.len() > BLOCK) {
            self.blocks.push(Vec::new());
        }
        let number = self.blocks.len() - 1;
        let block = &mut self.blocks[number];
        self.views.push(make_view(text, number as u32, block.len() as u32));
        block.extend_from_slice(text);
    }
}
