//! Finds the bytes of a character class 64 at a time: what splitting text into words comes down to.

use std::ops::{Range, RangeInclusive};

use wide::u8x16;

use super::texts::Located;

#[derive(Clone)]
pub struct ByteClass {
    /// Each range's first byte, and how far its last lies beyond that.
    ranges: Vec<(u8x16, u8x16)>,
}

impl ByteClass {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<u8>>) -> Self {
        let splat = |range: RangeInclusive<u8>| {
            (u8x16::splat(*range.start()), u8x16::splat(range.end() - range.start()))
        };
        Self { ranges: ranges.into_iter().map(splat).collect() }
    }

    /// One bit for each byte of the text from `start` on that is in the class.
    #[inline(always)]
    fn mask(&self, text: &Located, start: usize) -> u64 {
        let (bytes, left) = (&text.padded()[start..], text.text.len() - start);
        let block = bytes.first_chunk::<64>().copied().unwrap_or_else(|| {
            let mut block = [0; 64];
            block[..bytes.len()].copy_from_slice(bytes);
            block
        });
        let lanes: [u8x16; 4] = bytemuck::cast(block);
        let mut found = [u8x16::splat(0); 4];
        for &(first, width) in &self.ranges {
            for (found, &lane) in found.iter_mut().zip(&lanes) {
                *found |= (lane - first).min(width).simd_eq(lane - first);
            }
        }
        let mask = found.iter().rev().fold(0, |mask, found| mask << 16 | u64::from(found.to_bitmask()));
        if left < 64 { mask & ((1 << left) - 1) } else { mask }
    }

    /// Reports each byte that is in the class.
    #[inline(always)]
    pub fn each_byte(&self, text: Located, mut found: impl FnMut(Range<usize>)) {
        for start in (0..text.text.len()).step_by(64) {
            let mut mask = self.mask(&text, start);
            while mask != 0 {
                let at = start + mask.trailing_zeros() as usize;
                found(at..at + 1);
                mask &= mask - 1;
            }
        }
    }

    /// Reports each longest run of bytes that are in the class.
    #[inline(always)]
    pub fn each_run(&self, text: Located, mut found: impl FnMut(Range<usize>)) {
        let (mut carry, mut open) = (0, 0);
        // The position after the text is included, since it ends the last run.
        for start in (0..text.text.len() + 1).step_by(64) {
            let mask = self.mask(&text, start);
            let after = mask << 1 | carry;
            let (mut starts, mut ends) = (mask & !after, !mask & after);
            while ends != 0 {
                if carry == 0 {
                    open = start + starts.trailing_zeros() as usize;
                    starts &= starts - 1;
                }
                carry = 0;
                found(open..start + ends.trailing_zeros() as usize);
                ends &= ends - 1;
            }
            if starts != 0 {
                open = start + starts.trailing_zeros() as usize;
            }
            carry = mask >> 63;
        }
    }
}
