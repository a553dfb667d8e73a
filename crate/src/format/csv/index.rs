//! Finds the fields of well-quoted records 64 bytes at a time. It stops at the first quote that is not
//! plainly opening, closing or doubled, and leaves that record to [`super::dialect`].

use crate::format::simd::Block;

/// The bytes indexed at a time, which stay in the first-level cache while their columns are decoded.
const WINDOW: usize = 16 << 10;

/// Beyond this a record goes the slow way, which knows the limit on a quoted field.
const LONGEST_RECORD: usize = 1 << 20;

#[derive(Default)]
pub struct Index {
    /// Where each field starts, which is one past where the field before it ends.
    starts: Places,
    /// Where each record after the first starts.
    records: Places,
    /// Whether any field holds a doubled quote.
    pub has_doubled_quotes: bool,
}

impl Index {
    pub fn starts(&self) -> &[u32] {
        &self.starts.places[..self.starts.count]
    }

    pub fn record_ends(&self) -> &[u32] {
        &self.records.places[..self.records.count]
    }

    /// Indexes some whole records from `start` on; none if the first is not plain.
    pub fn build(&mut self, text: &[u8], start: usize, delimiter: u8) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has just been found to have these features.
            return unsafe { self.scan_on_recent_x86(text, start, delimiter) };
        }
        self.scan(text, start, delimiter);
    }

    /// The same code, compiled with the bit instructions that wasm and ARM always have.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,popcnt")]
    fn scan_on_recent_x86(&mut self, text: &[u8], start: usize, delimiter: u8) {
        self.scan(text, start, delimiter);
    }

    #[inline(always)]
    fn scan(&mut self, text: &[u8], start: usize, delimiter: u8) {
        (self.starts.count, self.records.count, self.has_doubled_quotes) = (0, 0, false);
        self.starts.push::<1>(start, 1);
        // What the last byte of the block before was, in the lowest bit; `quoted` in every bit.
        let (mut quoted, mut was_separator, mut was_closing, mut was_return) = (0, 1, 0, 0);
        for at in (start..text.len().min(start + LONGEST_RECORD)).step_by(64) {
            let block = Block::at(text, at);
            let (quotes, mut feeds) = (block.find(b'"'), block.find(b'\n'));
            let mut separators = block.find(delimiter) | feeds;
            let mut faults = 0;
            if quotes | quoted | was_closing | was_return != 0 {
                let inside = prefix_xor(quotes) ^ quoted;
                let (opening, closing) = (quotes & inside, quotes & !inside);
                let after_closing = closing << 1 | was_closing;
                let returns = after_closing & block.find(b'\r');
                faults = opening & !(separators << 1 | was_separator | after_closing)
                    | after_closing & !(separators | quotes | returns)
                    | (returns << 1 | was_return) & !feeds;
                self.has_doubled_quotes |= opening & after_closing != 0;
                (quoted, was_closing, was_return) =
                    (((inside as i64) >> 63) as u64, closing >> 63, returns >> 63);
                separators &= !inside & faults.wrapping_sub(1) & !faults;
                feeds &= separators;
            }
            was_separator = separators >> 63;
            self.starts.push::<5>(at + 1, separators);
            self.records.push::<2>(at + 1, feeds);
            if faults != 0 || at - start >= WINDOW && self.records.count > 0 {
                break;
            }
        }
    }
}

/// Each bit becomes the parity of those up to and including it.
#[inline(always)]
fn prefix_xor(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

#[derive(Default)]
struct Places {
    places: Vec<u32>,
    count: usize,
}

impl Places {
    /// Adds `base` plus the place of each set bit. It writes `STEP` at a time, past the last if need be,
    /// because a loop whose length changes with every block is mispredicted with every block.
    #[inline(always)]
    fn push<const STEP: usize>(&mut self, base: usize, mut bits: u64) {
        if self.places.len() < self.count + 64 + STEP {
            self.places.resize(2 * self.count + 128, 0);
        }
        let steps = self.places[self.count..].as_chunks_mut::<STEP>().0;
        self.count += bits.count_ones() as usize;
        for step in steps {
            for place in step {
                *place = base as u32 + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }
}
