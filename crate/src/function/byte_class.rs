//! Finds the bytes of a character class 64 at a time: what splitting text into words comes down to.

use std::ops::RangeInclusive;

use wide::u8x16;

use super::spans::Spans;
use super::texts::Located;

/// 64 bytes of a text.
pub struct Window {
    lanes: [u8x16; 4],
    /// A bit for each that is not past the text's end.
    pub within: u64,
}

impl Window {
    #[inline(always)]
    pub fn at(text: &Located, start: usize) -> Self {
        let (bytes, left) = (&text.padded()[start..], text.text.len() - start);
        let block = bytes.first_chunk::<64>().copied().unwrap_or_else(|| {
            let mut block = [0; 64];
            block[..bytes.len()].copy_from_slice(bytes);
            block
        });
        let within = std::hint::select_unpredictable(left < 64, 1_u64.wrapping_shl(left as u32) - 1, !0);
        Self { lanes: bytemuck::cast(block), within }
    }

    /// A bit for each byte of the text that is in one of the ranges, the first lowest.
    #[inline(always)]
    pub fn find(&self, ranges: &[ByteRange]) -> u64 {
        let mut found = [u8x16::splat(0); 4];
        for &ByteRange { first, width } in ranges {
            for (found, &lane) in found.iter_mut().zip(&self.lanes) {
                *found |= (lane - first).min(width).simd_eq(lane - first);
            }
        }
        found.iter().rev().fold(0, |mask, found| mask << 16 | u64::from(found.to_bitmask())) & self.within
    }
}

#[derive(Clone, Copy)]
pub struct ByteRange {
    first: u8x16,
    /// How far its last byte lies beyond the first.
    width: u8x16,
}

impl From<RangeInclusive<u8>> for ByteRange {
    fn from(range: RangeInclusive<u8>) -> Self {
        Self { first: u8x16::splat(*range.start()), width: u8x16::splat(range.end() - range.start()) }
    }
}

/// Reports each byte that is in the class.
#[inline(always)]
pub fn each_byte(text: Located, class: &[ByteRange], mut found: impl FnMut(Spans)) {
    for start in (0..text.text.len()).step_by(64) {
        let bytes = Window::at(&text, start).find(class);
        found(Spans::new((start, bytes), (start + 1, bytes)));
    }
}

/// Reports each longest run of the bytes that `marks` picks from the window at a place.
#[inline(always)]
pub fn each_run(text: Located, mut marks: impl FnMut(&Window, usize) -> u64, mut found: impl FnMut(Spans)) {
    // The start of a run that has filled a whole window.
    let (mut at, mut long) = (0, None);
    while at < text.text.len() || long.is_some() {
        let mask = marks(&Window::at(&text, at), at);
        if mask == !0 {
            (long, at) = (long.or(Some(at)), at + 64);
            continue;
        }
        let (spans, step) = match long.take() {
            Some(start) => {
                let rest = mask.trailing_ones() as usize;
                (Spans::from(start..at + rest), rest)
            }
            // A run that reaches the window's end is left for the next window, which starts with it.
            None => (
                Spans::new((at, mask & !(mask << 1)), (at, !mask & mask << 1)),
                64 - mask.leading_ones() as usize,
            ),
        };
        found(spans);
        at += step;
    }
}
