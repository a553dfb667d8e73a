use wide::u8x16;

/// The first `byte` in `text[from..to]`, or `to`. Fields are short, so this is inlined, and reads whole
/// blocks past `to` where `memchr` would pay for a call and a scalar tail.
#[inline(always)]
pub fn find(text: &[u8], mut from: usize, to: usize, byte: u8) -> usize {
    let needle = u8x16::splat(byte);
    while from < to {
        let Some(block) = text[from..].first_chunk::<32>() else {
            return text[from..to].iter().position(|&other| other == byte).map_or(to, |at| from + at);
        };
        let [low, high] =
            bytemuck::cast::<_, [u8x16; 2]>(*block).map(|half| half.simd_eq(needle).to_bitmask());
        let found = low | high << 16;
        if found != 0 {
            return to.min(from + found.trailing_zeros() as usize);
        }
        from += 32;
    }
    to
}

/// Whether `text[at..to]` starts with a literal of a few bytes, for which calling `memcmp` would cost most.
#[inline(always)]
pub fn is_at(text: &[u8], at: usize, to: usize, literal: &[u8]) -> bool {
    at + literal.len() <= to && literal.iter().zip(&text[at..]).all(|(wanted, byte)| wanted == byte)
}
