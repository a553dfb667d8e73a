use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::{ArrayRef, StringViewArray};
use arrow_buffer::Buffer;
use hashbrown::HashTable;

use super::hash;
use super::text::{BLOCK, INLINE};

/// Numbers distinct texts 0, 1, 2... in the order first seen, and keeps a copy of each.
#[derive(Default, Clone)]
pub struct Interner {
    table: HashTable<u32>,
    views: Vec<u128>,
    hashes: Vec<u32>,
    blocks: Vec<Vec<u8>>,
}

/// A text with its hash. A short one is wholly in its view, and is hashed and compared as two words.
#[derive(Clone, Copy)]
struct Key<'a> {
    view: u128,
    long: &'a [u8],
    hash: u32,
}

impl<'a> Key<'a> {
    #[inline(always)]
    fn new(view: u128, long: impl FnOnce() -> &'a str) -> Self {
        if view as u32 as usize <= INLINE {
            Self { view, long: &[], hash: hash::finish(hash::mix(0, view as u64) ^ (view >> 64) as u64) }
        } else {
            let long = long().as_bytes();
            Self { view, long, hash: hash::bytes(long) }
        }
    }

    #[inline(always)]
    fn at(column: &'a StringViewArray, row: usize) -> Self {
        Self::new(column.views()[row], || column.value(row))
    }
}

impl Interner {
    pub fn len(&self) -> usize {
        self.views.len()
    }

    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> u32 {
        self.intern_key(Key::new(make_view(text.as_bytes(), 0, 0), || text))
    }

    #[inline(always)]
    pub fn intern_row(&mut self, column: &StringViewArray, row: usize) -> u32 {
        self.intern_key(Key::at(column, row))
    }

    #[inline(always)]
    pub fn find_row(&self, column: &StringViewArray, row: usize) -> Option<u32> {
        self.find(Key::at(column, row))
    }

    /// The hash of a row's text: the same in every interner, on every platform.
    #[inline(always)]
    pub fn hash_row(column: &StringViewArray, row: usize) -> u32 {
        Key::at(column, row).hash
    }

    /// The hash of each text, by code.
    pub fn hashes(&self) -> &[u32] {
        &self.hashes
    }

    /// The texts by code: a dictionary for [`super::coded`].
    pub fn finish(self) -> ArrayRef {
        let buffers = self.blocks.into_iter().map(Buffer::from_vec).collect();
        // SAFETY: every view was made by `insert`, from a `str`, over these blocks.
        Arc::new(unsafe { StringViewArray::new_unchecked(self.views.into(), buffers, None) })
    }

    #[inline(always)]
    fn intern_key(&mut self, key: Key) -> u32 {
        self.find(key).unwrap_or_else(|| self.insert(key))
    }

    #[inline(always)]
    fn find(&self, key: Key) -> Option<u32> {
        let hash = hash::widen(key.hash);
        if key.long.is_empty() {
            return self.table.find(hash, |&code| self.views[code as usize] == key.view).copied();
        }
        let same = |&code: &u32| {
            let view = self.views[code as usize];
            let (block, offset) = ((view >> 64) as u32 as usize, (view >> 96) as usize);
            view as u64 == key.view as u64 && self.blocks[block][offset..][..key.long.len()] == *key.long
        };
        self.table.find(hash, same).copied()
    }

    #[inline(never)]
    fn insert(&mut self, key: Key) -> u32 {
        let code = self.views.len() as u32;
        if key.long.is_empty() {
            self.views.push(key.view);
        } else {
            if self.blocks.last().is_none_or(|block| block.len() + key.long.len() > BLOCK) {
                self.blocks.push(Vec::new());
            }
            let number = self.blocks.len() - 1;
            let block = &mut self.blocks[number];
            self.views.push(make_view(key.long, number as u32, block.len() as u32));
            block.extend_from_slice(key.long);
        }
        self.hashes.push(key.hash);
        self.table
            .insert_unique(hash::widen(key.hash), code, |&code| hash::widen(self.hashes[code as usize]));
        code
    }
}
