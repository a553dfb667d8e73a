//! Values as text, the way `CAST(x AS STRING)` gives them. Dates, timestamps and doubles need no allocation.

use std::ops::Deref;

use crate::batch::calendar::{Civil, day_of, time_of};
use crate::batch::{Cell, MICROS_PER_SECOND};

/// A short ASCII text on the stack.
#[derive(Default, Clone, Copy)]
pub struct Printed {
    bytes: [u8; 32],
    length: usize,
}

impl Deref for Printed {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        // SAFETY: this file only ever appends ASCII.
        unsafe { str::from_utf8_unchecked(&self.bytes[..self.length]) }
    }
}

impl Printed {
    #[inline]
    fn push(&mut self, ascii: &[u8]) {
        self.bytes[self.length..][..ascii.len()].copy_from_slice(ascii);
        self.length += ascii.len();
    }

    #[inline]
    fn push_pair(&mut self, separator: u8, number: u32) {
        self.push(&[separator, b'0' + (number / 10) as u8, b'0' + (number % 10) as u8]);
    }

    fn push_zeros(&mut self, count: usize) {
        (0..count).for_each(|_| self.push(b"0"));
    }

    fn trim_zeros(&mut self) {
        self.length = self.trim_end_matches('0').len();
    }
}

/// `2012-09-17`
#[inline]
pub fn date(days: i32) -> Printed {
    let (Civil { year, month, day }, mut text) = (Civil::of(days), Printed::default());
    if year < 0 {
        text.push(b"-");
    }
    match year.unsigned_abs() {
        year @ ..10_000 => text.push(&[1000, 100, 10, 1].map(|unit| b'0' + (year / unit % 10) as u8)),
        year => text.push(itoa::Buffer::new().format(year).as_bytes()),
    }
    text.push_pair(b'-', month);
    text.push_pair(b'-', day);
    text
}

/// `2012-09-17 23:51:45`, and a fraction if there is one.
#[inline]
pub fn timestamp(micros: i64) -> Printed {
    let (mut text, time) = (date(day_of(micros)), time_of(micros));
    let (seconds, fraction) = ((time / MICROS_PER_SECOND) as u32, (time % MICROS_PER_SECOND) as u32);
    text.push_pair(b' ', seconds / 3600);
    text.push_pair(b':', seconds / 60 % 60);
    text.push_pair(b':', seconds % 60);
    if fraction > 0 {
        text.push(b".");
        text.push(&[100_000, 10_000, 1000, 100, 10, 1].map(|unit| b'0' + (fraction / unit % 10) as u8));
        text.trim_zeros();
    }
    text
}

/// The fewest digits that identify a finite double's magnitude, none for zero, and how many of them stand
/// before the decimal point: 0.025 is `("25", -1)`.
pub fn digits(value: f64) -> (Printed, i32) {
    let mut buffer = zmij::Buffer::new();
    let shortest = buffer.format_finite(value.abs());
    let (mantissa, exponent) = shortest.split_once('e').unwrap_or((shortest, "0"));
    let mut point = mantissa.find('.').unwrap_or(mantissa.len()) as i32 + exponent.parse().unwrap_or(0);
    let mut digits = Printed::default();
    for digit in mantissa.bytes().filter(u8::is_ascii_digit) {
        if digit == b'0' && digits.is_empty() { point -= 1 } else { digits.push(&[digit]) }
    }
    digits.trim_zeros();
    (digits, point)
}

/// As Java writes it, and exact: `1.0`, `0.001`, `1.0E7`, `NaN`, `-Infinity`.
pub fn double(value: f64) -> Printed {
    let mut text = Printed::default();
    if value.is_sign_negative() && !value.is_nan() {
        text.push(b"-");
    }
    if !value.is_finite() {
        text.push(if value.is_nan() { b"NaN" } else { b"Infinity" });
    } else if value == 0.0 || (1e-3..1e7).contains(&value.abs()) {
        text.push(zmij::Buffer::new().format_finite(value.abs()).as_bytes());
    } else {
        let (digits, point) = digits(value);
        let (first, rest) = digits.as_bytes().split_at(1);
        text.push(&[first[0], b'.']);
        text.push(rest);
        text.push_zeros(rest.is_empty().into());
        text.push(b"E");
        text.push(itoa::Buffer::new().format(point - 1).as_bytes());
    }
    text
}

/// Appends any value. An array is `[1, 2, null]`.
pub fn value(text: &mut String, cell: Cell) {
    match cell {
        Cell::Null => text.push_str("null"),
        Cell::Boolean(flag) => text.push_str(if flag { "true" } else { "false" }),
        Cell::Bigint(number) => text.push_str(itoa::Buffer::new().format(number)),
        Cell::Double(number) => text.push_str(&double(number)),
        Cell::Date(days) => text.push_str(&date(days)),
        Cell::Timestamp(micros) => text.push_str(&timestamp(micros)),
        Cell::Text(string) => text.push_str(string),
        Cell::Array(elements, rows) => {
            text.push('[');
            for (index, row) in rows.enumerate() {
                text.push_str(if index > 0 { ", " } else { "" });
                value(text, elements.get(row));
            }
            text.push(']');
        }
    }
}

/// A value for a message: quoted if it is text, with control characters escaped, and cut short if long.
pub fn literal(cell: Cell) -> String {
    const LONGEST: usize = 120;
    let (mut whole, mut text) = (String::new(), String::new());
    let is_quoted = matches!(cell, Cell::Text(_) | Cell::Date(_) | Cell::Timestamp(_));
    value(&mut whole, cell);
    let mut characters = whole.chars();
    for character in characters.by_ref().take(LONGEST) {
        if character.is_control() { text.extend(character.escape_default()) } else { text.push(character) }
    }
    text.extend(characters.next().map(|_| '…'));
    if is_quoted { format!("'{text}'") } else { text }
}
