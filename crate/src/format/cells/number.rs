//! Numbers as people write them.

/// The decimal mark. The other of the two may group thousands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub(super) fn byte(self) -> u8 {
        if self == Self::Point { b'.' } else { b',' }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Whole(i64),
    Decimal(f64),
}

/// The most digits that a double holds exactly. A longer whole number is an id.
const DIGITS: usize = 15;

/// The bytes that [`plain`] looks at, whatever the number's length.
pub const WINDOW: usize = 40;

/// Digits with perhaps a minus and a decimal mark in the first `length` bytes, as the digits' value and how
/// many follow the mark.
#[inline(always)]
pub fn plain(window: &[u8; WINDOW], length: usize, mark: Option<u8>) -> Option<(i64, usize)> {
    let start = usize::from(window[0] == b'-');
    let (mut value, count) = digits(&window[start..])?;
    let (mut end, mut decimals) = (start + count, 0);
    if mark == Some(window[end]) && end < length {
        let fraction;
        (fraction, decimals) = digits(&window[end + 1..])?;
        (value, end) = (value.wrapping_mul(POWERS[decimals]).wrapping_add(fraction), end + 1 + decimals);
    }
    let is_plain = (end == length) & (count + decimals <= DIGITS) & ((window[start] != b'0') | (count == 1));
    is_plain.then_some((if start == 0 { value } else { value.wrapping_neg() }, decimals))
}

/// The value and the length of the one to sixteen digits at the start of `text`.
#[inline(always)]
fn digits(text: &[u8]) -> Option<(i64, usize)> {
    let (high, count) = eight_digits(text.first_chunk()?);
    if count < 8 {
        return (count > 0).then_some((high, count));
    }
    let (low, more) = eight_digits(text[8..].first_chunk()?);
    Some((high * POWERS[more] + low, 8 + more))
}

/// The value and the length of up to eight digits, in one word: a loop over digits would be mispredicted at each number's end.
#[inline(always)]
pub fn eight_digits(text: &[u8; 8]) -> (i64, usize) {
    let word = u64::from_le_bytes(*text) ^ 0x3030_3030_3030_3030;
    let count =
        ((word.wrapping_add(0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080).trailing_zeros() / 8;
    let word = word.unbounded_shl(64 - 8 * count);
    let twos = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000).wrapping_add(fours >> 32) & 0xffff_ffff) as i64, count as usize)
}

const POWERS: [i64; 17] = {
    let (mut powers, mut exponent) = ([1; 17], 1);
    while exponent < 17 {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The value of what [`plain`] gave. Both operands are exact, so the quotient is rounded correctly.
#[inline(always)]
pub fn scale(digits: i64, decimals: usize) -> f64 {
    digits as f64 / POWERS[decimals] as f64
}

pub fn read(text: &str, mark: Mark) -> Option<Number> {
    // A Chinese keyboard types full-width digits and marks.
    let narrow =
        |letter: char| ('＋'..='９').contains(&letter).then(|| char::from((letter as u32 - 0xfee0) as u8));
    if !text.is_ascii() && text.chars().any(|letter| narrow(letter).is_some()) {
        return read(&text.chars().map(|letter| narrow(letter).unwrap_or(letter)).collect::<String>(), mark);
    }
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let sign = if unsigned.len() == text.len() || text.starts_with('+') { 1 } else { -1 };
    match unsigned {
        "NaN" | "nan" => return Some(Number::Decimal(f64::NAN)),
        "inf" | "Inf" | "Infinity" => return Some(Number::Decimal(f64::INFINITY * sign as f64)),
        _ => {}
    }
    let mut spelling = Spelling { bytes: [0; 64], length: 0 };
    let rest = spelling.whole_part(unsigned, mark)?;
    let whole = &spelling.bytes[..spelling.length];
    if matches!(whole, [b'0', _, ..]) {
        return None;
    }
    if rest.is_empty() {
        // A plus before many digits starts a telephone number.
        let limit = if text.starts_with('+') { 7 } else { DIGITS };
        let value = || whole.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        return (1..=limit).contains(&whole.len()).then(|| Number::Whole(sign * value()));
    }
    for byte in rest.bytes() {
        match byte {
            b'0'..=b'9' | b'e' | b'E' | b'+' | b'-' => spelling.push(byte)?,
            _ if byte == mark.byte() => spelling.push(b'.')?,
            _ => return None,
        }
    }
    let spelt = &spelling.bytes[..spelling.length];
    let value: f64 = fast_float2::parse(spelt).ok().filter(|_| !matches!(spelt, [b'+' | b'-', ..]))?;
    // Adding zero makes -0.0 plain zero, as `plain` has it.
    value.is_finite().then_some(Number::Decimal(value * sign as f64 + 0.0))
}

/// A number respelt as programs write it.
struct Spelling {
    bytes: [u8; 64],
    length: usize,
}

impl Spelling {
    fn push(&mut self, byte: u8) -> Option<()> {
        *self.bytes.get_mut(self.length)? = byte;
        self.length += 1;
        Some(())
    }

    /// Takes the digits before the decimal mark, which may be in groups of three, and gives what follows.
    fn whole_part<'a>(&mut self, text: &'a str, mark: Mark) -> Option<&'a str> {
        let groupers = [if mark == Mark::Point { ',' } else { '.' }, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
        let (mut rest, mut grouper) = (text, None);
        loop {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            rest[..digits].bytes().try_for_each(|digit| self.push(digit))?;
            let mut after = rest[digits..].chars();
            let next = after.next().filter(|next| groupers.contains(next));
            match (grouper, next) {
                (Some(_), _) if digits != 3 => return None,
                (_, None) => return Some(&rest[digits..]),
                (None, Some(_)) if !(1..=3).contains(&digits) => return None,
                (Some(_), Some(_)) if grouper != next => return None,
                _ => (rest, grouper) = (after.as_str(), next),
            }
        }
    }
}
