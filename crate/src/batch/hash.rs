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

#[inline]
pub fn bytes(bytes: &[u8]) -> u32 {
    let seed = (bytes.len() as u64 ^ ODD, !ODD);
    let fold = |(low, high), block: &[u8; 16]| {
        let block = u128::from_le_bytes(*block);
        (mix(low, block as u64), mix(high, (block >> 64) as u64))
    };
    let (low, high) = match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(last), _) => fold(bytes[..bytes.len() - 1].as_chunks().0.iter().fold(seed, fold), last),
        (_, Some((first, last))) => {
            (mix(seed.0, u64::from_le_bytes(*first)), mix(seed.1, u64::from_le_bytes(*last)))
        }
        _ => (mix(seed.0, bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))), seed.1),
    };
    finish(low.rotate_left(17) ^ high)
}
