//! Short searches. They are inlined, and read whole words past the end of a line, where `memchr` and `memcmp`
//! would pay for a call and a scalar tail.

use wide::u8x32;

/// The first `byte` in `text[from..to]`, or `to`.
#[inline(always)]
pub fn find(text: &[u8], mut from: usize, to: usize, byte: u8) -> usize {
    let needle = u8x32::splat(byte);
    while let Some(block) = text.get(from..).and_then(<[u8]>::first_chunk) {
        let found = u8x32::from_array(*block).simd_eq(needle).to_bitmask();
        if found != 0 {
            return to.min(from + found.trailing_zeros() as usize);
        }
        from += 32;
        if from >= to {
            return to;
        }
    }
    (from..to).find(|&at| text[at] == byte).unwrap_or(to)
}

/// The eight bytes from `at` on, the first lowest, with zeros past the end of the text.
#[inline(always)]
pub fn word(text: &[u8], at: usize) -> u64 {
    match text.get(at..).and_then(<[u8]>::first_chunk) {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => last_word(text.get(at..).unwrap_or_default()),
    }
}

#[cold]
fn last_word(text: &[u8]) -> u64 {
    text.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The text between two fields.
#[derive(Debug, Clone, Default)]
pub struct Literal {
    text: String,
    /// Its first eight bytes, and which of them there are.
    head: u64,
    mask: u64,
}

impl Literal {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.into(),
            head: word(text.as_bytes(), 0),
            mask: word(&[0xff; 8][..text.len().min(8)], 0),
        }
    }

    #[inline(always)]
    pub fn first(&self) -> u8 {
        self.head as u8
    }

    /// Whether `text[at..to]` starts with it.
    #[inline(always)]
    pub fn is_at(&self, text: &[u8], at: usize, to: usize) -> bool {
        at + self.len() <= to
            && word(text, at) & self.mask == self.head
            && (self.len() <= 8 || text[at..].starts_with(self.as_bytes()))
    }
}

impl std::ops::Deref for Literal {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        &self.text
    }
}
