//! Hashing with 64-bit multiplies alone. The usual hashers need 128-bit products, which wasm emulates, and
//! differ between 32-bit and 64-bit targets, which would order the same query's rows differently on each.

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Folds one more word into a hash.
#[inline(always)]
pub fn mix(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(ODD);
    product ^ (product >> 32)
}

/// The well-spread 32 bits that tables and partitions use.
#[inline(always)]
pub fn finish(hash: u64) -> u32 {
    (hash.wrapping_mul(ODD) >> 32) as u32
}

/// A finished hash as hashbrown wants it: it takes the top bits of a `usize` and the bottom ones.
#[inline(always)]
pub fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
pub fn pair(first: u64, second: u64) -> u32 {
    finish(mix(0, first) ^ mix(ODD, second).rotate_left(17))
}

#[inline(always)]
pub fn bytes(bytes: &[u8]) -> u32 {
    let fold = |(low, high), [a, b, c, d]: [u64; 4]| (mix(mix(low, a), c), mix(mix(high, b), d));
    let mut state = (bytes.len() as u64 ^ ODD, !ODD);
    if bytes.len() < 8 {
        state.0 = mix(state.0, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    } else {
        let blocks = bytes[..bytes.len() - 1].as_chunks::<32>().0;
        state = blocks.iter().fold(state, |state, block| fold(state, last_words(block)));
        state = fold(state, last_words(bytes));
    }
    finish(state.0.rotate_left(17) ^ state.1)
}

/// The last 32 bytes of eight or more. Of fewer, the words overlap: a branch on the length would be mispredicted.
#[inline(always)]
pub(super) fn last_words(bytes: &[u8]) -> [u64; 4] {
    let word = |back: usize| {
        bytes[bytes.len().saturating_sub(back)..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
    };
    [word(32), word(24), word(16), word(8)]
}
