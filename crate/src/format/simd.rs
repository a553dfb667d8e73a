//! Finds bytes 16 or 64 at a time, with the same code in wasm and natively.

use wide::{u8x16, u8x64};

/// 64 bytes of text.
#[derive(Clone, Copy)]
pub struct Block(u8x64);

impl Block {
    /// The bytes from `start` on, with spaces past the end of the text.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Self {
        Self(u8x64::from_array(padded(text, start)))
    }

    /// A bit for each place that holds `byte`, the first place lowest.
    #[inline(always)]
    pub fn find(self, byte: u8) -> u64 {
        self.0.simd_eq(u8x64::splat(byte)).to_bitmask()
    }
}

/// The 16 bytes from `start` on, with spaces past the end of the text.
#[inline(always)]
pub fn lanes(text: &[u8], start: usize) -> u8x16 {
    u8x16::from_array(padded(text, start))
}

#[inline(always)]
fn padded<const N: usize>(text: &[u8], start: usize) -> [u8; N] {
    #[cold]
    fn pad<const N: usize>(rest: &[u8]) -> [u8; N] {
        let mut bytes = [b' '; N];
        bytes[..rest.len()].copy_from_slice(rest);
        bytes
    }
    let rest = text.get(start..).unwrap_or_default();
    rest.first_chunk().copied().unwrap_or_else(|| pad(rest))
}

/// Each place of a byte other than a space. It beats `memchr` when they are a line or a field apart.
pub struct Positions<'a> {
    text: &'a [u8],
    byte: u8,
    start: usize,
    found: u64,
}

impl<'a> Positions<'a> {
    #[inline(always)]
    pub fn new(text: &'a [u8], byte: u8) -> Self {
        Self { text, byte, start: 0, found: Block::at(text, 0).find(byte) }
    }
}

impl Iterator for Positions<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            self.start += 64;
            if self.start >= self.text.len() {
                return None;
            }
            self.found = Block::at(self.text, self.start).find(self.byte);
        }
        let position = self.start + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(position)
    }
}
