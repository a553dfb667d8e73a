use std::ops::Deref;
use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::{ArrayRef, StringViewArray};
use arrow_buffer::Buffer;

use super::hash;
use super::slots::{Picked, RUN, Slots};
use super::text::{BLOCK, INLINE, same_bytes};

/// Numbers distinct texts 0, 1, 2... in the order first seen, and keeps a copy of each.
#[derive(Default, Clone)]
pub struct Interner {
    slots: Slots,
    texts: Texts,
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

#[inline(always)]
fn long_text(view: u128, buffers: &[impl Deref<Target = [u8]>]) -> &[u8] {
    &buffers[(view >> 64) as u32 as usize][(view >> 96) as usize..][..view as u32 as usize]
}

/// Brings memory into the cache. Wasm has no instruction for that but a load.
#[inline(always)]
fn fetch(loads: impl Iterator<Item = u8>) {
    std::hint::black_box(loads.fold(0, |all, byte| all | byte));
}

impl Interner {
    pub fn len(&self) -> usize {
        self.texts.views.len()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.views.is_empty()
    }

    pub fn intern(&mut self, text: &str) -> u32 {
        let view = make_view(text.as_bytes(), 0, 0);
        self.number(hash(view, || text), view, text)
    }

    pub fn intern_row(&mut self, column: &StringViewArray, row: usize) -> u32 {
        self.number(Self::hash_row(column, row), column.views()[row], column.value(row))
    }

    /// Fills `codes` for the rows from `start` on.
    ///
    /// Each step is a loop of its own with no branch on the data, so that the cache misses of many rows overlap.
    pub fn intern_rows(&mut self, column: &StringViewArray, start: usize, codes: &mut [u32]) {
        let (mut hashes, mut is_known, mut rows) = ([0; RUN], [false; RUN], Picked::default());
        let mut repeats = Picked::default();
        for (codes, start) in codes.chunks_mut(RUN).zip((start..).step_by(RUN)) {
            let views = &column.views()[start..][..codes.len()];
            let text = |at: usize| long_text(views[at], column.data_buffers());
            let mut lengths = 0;
            for (slot, &view) in hashes.iter_mut().zip(views) {
                *slot = hash::pair(view as u64, (view >> 64) as u64);
                lengths = lengths.max(view as u32);
            }
            let views_to_pick = if is_short(lengths.into()) { &[] } else { views };
            // The rows of one record share a view, whose text need be read only once.
            let is_repeat = |at: usize| (at > 0) & (views[at] == views[at.saturating_sub(1)]);
            repeats.pick((0..views_to_pick.len()).map(is_repeat));
            rows.pick(views_to_pick.iter().enumerate().map(|(at, &view)| !is_short(view) & !is_repeat(at)));
            rows.iter().for_each(|at| hashes[at] = hash::bytes(text(at)));
            codes.iter_mut().zip(&hashes).for_each(|(code, &hash)| *code = self.slots.guess(hash));

            if let Some(last) = self.len().checked_sub(1) {
                codes.iter_mut().for_each(|code| *code = (*code).min(last as u32));
                fetch(codes.iter().map(|&code| self.texts.views[code as usize] as u8));
                for ((code, is_known), &view) in codes.iter().zip(&mut is_known).zip(views) {
                    let difference = self.texts.views[*code as usize] ^ view;
                    *is_known =
                        (difference as u64 == 0) & (((difference >> 64) as u64 == 0) | !is_short(view));
                }
                fetch(rows.iter().filter_map(|at| self.texts.first_byte(codes[at])));
                for at in rows.iter() {
                    let own = || long_text(self.texts.views[codes[at] as usize], &self.texts.blocks);
                    is_known[at] = is_known[at] && same_bytes(own(), text(at));
                }
            }
            repeats.iter().for_each(|at| is_known[at] = true);
            rows.pick(is_known[..codes.len()].iter().map(|is_known| !is_known));
            rows.iter()
                .for_each(|at| codes[at] = self.number(hashes[at], views[at], column.value(start + at)));
            repeats.iter().for_each(|at| codes[at] = codes[at - 1]);
        }
    }

    /// The hash of a row's text: the same in every interner, on every platform.
    #[inline(always)]
    pub fn hash_row(column: &StringViewArray, row: usize) -> u32 {
        hash(column.views()[row], || column.value(row))
    }

    /// The hash of each text, by code.
    pub fn hashes(&self) -> &[u32] {
        self.slots.hashes()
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
        }
        code
    }
}

impl Texts {
    /// That of a long text. For a short one it is any byte, or none.
    #[inline(always)]
    fn first_byte(&self, code: u32) -> Option<u8> {
        let place = (self.views[code as usize] >> 64) as u64;
        self.blocks.get(place as u32 as usize)?.get((place >> 32) as usize).copied()
    }

    /// Whether the view `own` is of the same text as `view`, which points elsewhere.
    #[inline(always)]
    fn holds<'a>(&self, own: u128, view: u128, text: impl FnOnce() -> &'a str) -> bool {
        if is_short(view) {
            return own == view;
        }
        own as u64 == view as u64 && same_bytes(long_text(own, &self.blocks), text().as_bytes())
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
