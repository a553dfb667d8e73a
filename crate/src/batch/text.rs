//! Text columns. Plain text is Arrow string views, which point into the chunk that was read. Coded text is an
//! Arrow dictionary whose values are distinct and never null, so equal codes mean equal text.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::builder::make_view;
use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{Array, ArrayRef, DictionaryArray, StringViewArray, UInt32Array};
use arrow_buffer::{Buffer, NullBufferBuilder};

use super::hash::last_words;

/// The longest text that a view holds in itself.
pub const INLINE: usize = 12;

/// Coded text. `dictionary` is plain text that is distinct, not null, and owns its bytes.
pub fn coded(codes: UInt32Array, dictionary: ArrayRef) -> ArrayRef {
    debug_assert!(codes.iter().flatten().all(|code| (code as usize) < dictionary.len()));
    // SAFETY: codes come from the interner that made the dictionary, and every reader checks bounds.
    Arc::new(unsafe { DictionaryArray::new_unchecked(codes, dictionary) })
}

#[derive(Clone, Copy)]
pub struct Coded<'a> {
    /// The code under a null may be anything.
    pub codes: &'a UInt32Array,
    pub dictionary: &'a ArrayRef,
}

impl<'a> Coded<'a> {
    pub fn of(column: &'a ArrayRef) -> Option<Self> {
        let array = column.as_dictionary_opt::<UInt32Type>()?;
        Some(Self { codes: array.keys(), dictionary: array.values() })
    }

    /// The codes of each column, and the dictionary, if all are coded with the same one.
    pub fn shared(
        columns: impl IntoIterator<Item = &'a ArrayRef>,
    ) -> Option<(Vec<&'a UInt32Array>, &'a ArrayRef)> {
        let columns: Vec<_> = columns.into_iter().map(Self::of).collect::<Option<_>>()?;
        let dictionary = columns.first()?.dictionary;
        let codes = |column: Self| Arc::ptr_eq(column.dictionary, dictionary).then_some(column.codes);
        Some((columns.into_iter().map(codes).collect::<Option<_>>()?, dictionary))
    }

    pub fn decode(&self) -> StringViewArray {
        let dictionary = self.dictionary.as_string_view();
        let view = |&code: &u32| dictionary.views().get(code as usize).copied().unwrap_or(0);
        let views = self.codes.values().iter().map(view).collect();
        let (buffers, nulls) = (dictionary.data_buffers().clone(), self.codes.nulls().cloned());
        // SAFETY: each view is empty or copied from an array with the same buffers.
        unsafe { StringViewArray::new_unchecked(views, buffers, nulls) }
    }
}

/// Reads a text column, plain or coded.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    values: &'a StringViewArray,
    codes: Option<&'a UInt32Array>,
}

impl<'a> Text<'a> {
    pub fn of(column: &'a ArrayRef) -> Self {
        match Coded::of(column) {
            Some(coded) => Self { values: coded.dictionary.as_string_view(), codes: Some(coded.codes) },
            None => Self { values: column.as_string_view(), codes: None },
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<&'a str> {
        match self.codes {
            Some(codes) => codes.is_valid(row).then(|| self.values.value(codes.value(row) as usize)),
            None => self.values.is_valid(row).then(|| self.values.value(row)),
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = Option<&'a str>> {
        (0..self.codes.map_or(self.values.len(), Array::len)).map(move |row| self.get(row))
    }
}

/// Builds plain text without copying what already lies in a source buffer.
pub struct TextBuilder {
    views: Vec<u128>,
    nulls: NullBufferBuilder,
    /// The source first, then the blocks of copied text that are full.
    buffers: Vec<Buffer>,
    copied: Vec<u8>,
}

/// Views address a block with 32 bits; a smaller one also bounds the cost of growing it.
pub(super) const BLOCK: usize = 16 << 20;

impl TextBuilder {
    /// A builder with no source, for text that is computed.
    pub fn new(rows: usize) -> Self {
        Self::over(Buffer::default(), rows)
    }

    /// A builder whose [`Self::push_range`] points into `source`.
    pub fn over(source: Buffer, rows: usize) -> Self {
        let nulls = NullBufferBuilder::new(rows);
        Self { views: Vec::with_capacity(rows), nulls, buffers: vec![source], copied: Vec::new() }
    }

    /// # Safety
    /// That range of the source must be UTF-8.
    #[inline(always)]
    pub unsafe fn push_range(&mut self, range: Range<usize>) {
        self.views.push(view(&self.buffers[0], 0, range));
        self.nulls.append_non_null();
    }

    #[inline]
    pub fn push(&mut self, text: &str) {
        if self.copied.len() > BLOCK {
            self.buffers.push(Buffer::from_vec(std::mem::take(&mut self.copied)));
        }
        self.views.push(make_view(text.as_bytes(), self.buffers.len() as u32, self.copied.len() as u32));
        if text.len() > INLINE {
            self.copied.extend_from_slice(text.as_bytes());
        }
        self.nulls.append_non_null();
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.views.push(0);
        self.nulls.append_null();
    }

    #[inline]
    pub fn push_option(&mut self, text: Option<&str>) {
        match text {
            Some(text) => self.push(text),
            None => self.push_null(),
        }
    }

    /// Takes back the rows after the first `rows`, as when a record turns out to be damaged.
    pub fn truncate(&mut self, rows: usize) {
        self.views.truncate(rows);
        self.nulls.truncate(rows);
    }

    pub fn finish(mut self) -> ArrayRef {
        self.buffers.push(Buffer::from_vec(self.copied));
        let nulls = self.nulls.finish();
        // SAFETY: every view was made over these buffers, from a `str` or a range vouched for as UTF-8.
        Arc::new(unsafe { StringViewArray::new_unchecked(self.views.into(), self.buffers.into(), nulls) })
    }
}

/// The Arrow view of `source[range]`, where `source` is the array's buffer number `buffer`.
#[inline(always)]
pub fn view(source: &[u8], buffer: u32, range: Range<usize>) -> u128 {
    let length = source[range.clone()].len();
    match source[range.start..].first_chunk() {
        Some(bytes) => view_of(bytes, length, buffer, range.start),
        None => view_of(&padded(&source[range.start..]), length, buffer, range.start),
    }
}

/// The same, given the bytes from the text's start on, whether or not they all belong to it.
#[inline(always)]
pub fn view_of(&[a, b, c, d, rest @ ..]: &[u8; INLINE], length: usize, buffer: u32, start: usize) -> u128 {
    // Two loads and masks: copying a run-time length would call `memcpy` for every row.
    let (head, rest) = (u32::from_le_bytes([a, b, c, d]), u64::from_le_bytes(rest));
    let [low_mask, high_mask] = INLINE_MASKS[length.min(INLINE)];
    let low = u64::from(head) << 32 & low_mask | length as u64;
    let place = (start as u64) << 32 | u64::from(buffer);
    let high = std::hint::select_unpredictable(length <= INLINE, rest & high_mask, place);
    u128::from(high) << 64 | u128::from(low)
}

#[cold]
#[inline(never)]
fn padded(end: &[u8]) -> [u8; INLINE] {
    std::array::from_fn(|at| end.get(at).copied().unwrap_or(0))
}

/// The bits of a view's halves that a short text fills.
static INLINE_MASKS: [[u64; 2]; INLINE + 1] = {
    let mut masks = [[0; 2]; INLINE + 1];
    let mut length = 0;
    while length <= INLINE {
        let mask: u128 = ((1 << (8 * length)) - 1) << 32;
        masks[length] = [mask as u64, (mask >> 64) as u64];
        length += 1;
    }
    masks
};

/// `a == b`, eight bytes at a time: in wasm `memcmp` is a call that goes byte by byte.
#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => return false,
        0 => return true,
        length @ 1..4 => return [0, length / 2, length - 1].iter().all(|&at| a[at] == b[at]),
        4..8 => return (a.first_chunk::<4>() == b.first_chunk()) & (a.last_chunk::<4>() == b.last_chunk()),
        _ => {}
    }
    let same_end = |a: &[u8], b: &[u8]| {
        let (a, b) = (last_words(a), last_words(b));
        (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) == 0
    };
    let mut blocks = a[..a.len() - 1].as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    same_end(a, b) && blocks.all(|(a, b)| same_end(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_found_at_any_place_and_length() {
        for length in 0..100 {
            let text = vec![0; length];
            assert!(same_bytes(&text, &text.clone()) && !same_bytes(&text, &vec![0; length + 1]));
            for at in 0..length {
                let mut other = text.clone();
                other[at] = 1;
                assert!(!same_bytes(&text, &other), "{at} of {length}");
            }
        }
    }
}
