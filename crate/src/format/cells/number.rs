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

/// Digits with perhaps a minus and a decimal mark, as the digits' value and how many follow the mark.
#[inline(always)]
pub fn plain(text: &[u8], mark: u8) -> Option<(i64, usize)> {
    let (sign, digits) = if let [b'-', digits @ ..] = text { (-1, digits) } else { (1, text) };
    if digits.len() > DIGITS || matches!(digits, [] | [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let (mut value, mut decimals) = (0, 0);
    for (index, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            value = value * 10 + i64::from(byte - b'0');
        } else if byte == mark && decimals == 0 && index + 1 < digits.len() {
            decimals = digits.len() - index - 1;
        } else {
            return None;
        }
    }
    Some((sign * value, decimals))
}

/// The value of what [`plain`] gave. Both operands are exact, so the quotient is rounded correctly.
#[inline(always)]
pub fn scale(digits: i64, decimals: usize) -> f64 {
    const POWERS: [f64; 16] =
        [1., 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    digits as f64 / POWERS[decimals]
}

pub fn read(text: &str, mark: Mark) -> Option<Number> {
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
    value.is_finite().then_some(Number::Decimal(value * sign as f64))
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
