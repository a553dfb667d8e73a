//! Text as other types, the way `CAST` reads it.

use std::ops::RangeInclusive;

use super::rows::{Cell, Miss};
use super::zone::Zone;
use crate::batch::MICROS_PER_SECOND;
use crate::batch::calendar::{Civil, midnight};

fn trim(text: &str) -> &str {
    text.trim_matches(|character| character <= ' ' || character == '\x7f')
}

pub fn boolean(text: &str) -> Cell<bool> {
    let is = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(trim(text)));
    let yes = is(["true", "t", "yes", "y", "1"]);
    if yes || is(["false", "f", "no", "n", "0"]) {
        Ok(yes)
    } else {
        Err(Miss::Fault("it is not true or false"))
    }
}

pub fn bigint(text: &str) -> Cell<i64> {
    trim(text).parse().map_err(|_| not_a_number(text, "it is not a whole number that BIGINT can hold"))
}

pub fn double(text: &str) -> Cell<f64> {
    let text = trim(text);
    // Java allows a literal's suffix, as in 1.5d.
    let bare = text.strip_suffix(['d', 'D', 'f', 'F']).filter(|bare| !bare.ends_with(char::is_alphabetic));
    fast_float2::parse(bare.unwrap_or(text)).map_err(|_| not_a_number(text, "it is not a number"))
}

fn not_a_number(text: &str, reason: &'static str) -> Miss {
    let numeric = |byte: u8| byte.is_ascii_digit() || b",.-".contains(&byte);
    Miss::Fault(match text.contains(',') && text.bytes().all(numeric) {
        true => "its comma could mark decimals or thousands, so replace() it with '.' or with nothing first",
        false => reason,
    })
}

/// What is left of a text that is being read.
pub struct Cursor<'a>(pub &'a str);

impl Cursor<'_> {
    #[inline]
    pub fn skip(&mut self, character: char) -> bool {
        self.0.strip_prefix(character).map(|rest| self.0 = rest).is_some()
    }

    /// As many digits as there are, within `widths`, which ends at 9 or less.
    #[inline]
    pub fn number(&mut self, widths: RangeInclusive<usize>) -> Option<u32> {
        let digits = self.0.bytes().take(*widths.end()).take_while(u8::is_ascii_digit);
        let (width, number) =
            digits.fold((0, 0), |(width, number), digit| (width + 1, number * 10 + u32::from(digit - b'0')));
        self.0 = &self.0[width..];
        widths.contains(&width).then_some(number)
    }

    /// The digits after a decimal point, in millionths.
    pub fn fraction(&mut self, widths: RangeInclusive<usize>) -> Option<u32> {
        let before = self.0.len();
        let number = self.number(widths)?;
        Some(number * 10u32.pow((9 - (before - self.0.len())) as u32) / 1000)
    }

    /// `yyyy[-m[-d]]`. Only a full date may be followed by a time.
    fn date(&mut self) -> Option<i32> {
        let negative = !self.skip('+') && self.skip('-');
        let year = self.number(4..=7)? as i32 * if negative { -1 } else { 1 };
        let mut parts = [1, 1];
        for part in &mut parts {
            if !self.0.is_empty() {
                *part = self.skip('-').then(|| self.number(1..=2))??;
            }
        }
        let days = Civil::new(year, parts[0], parts[1])?.days();
        (self.0.is_empty() || self.skip(' ') || self.skip('T')).then_some(days)
    }

    /// `h[:m[:s[.fraction]]]`. Only a full time may be followed by a zone.
    fn time(&mut self) -> Option<i64> {
        let mut seconds = self.number(1..=2).filter(|&hour| hour < 24)?;
        for _ in 0..2 {
            seconds *= 60;
            if !self.0.is_empty() {
                seconds += self.skip(':').then(|| self.number(1..=2))?.filter(|&part| part < 60)?;
            }
        }
        let fraction = if self.skip('.') { self.fraction(0..=9)? } else { 0 };
        self.0 = self.0.trim_start_matches(|character: char| character.is_ascii_digit());
        Some(i64::from(seconds) * MICROS_PER_SECOND + i64::from(fraction))
    }
}

pub fn date(text: &str) -> Cell<i32> {
    Cursor(trim(text)).date().ok_or_else(|| not_a_date(text, "it is not a date such as 2012-09-17"))
}

/// A time that names a zone of its own is moved to `zone`.
pub fn timestamp(text: &str, zone: &Zone) -> Cell<i64> {
    let mut cursor = Cursor(trim(text));
    let mut read = || {
        let day = midnight(cursor.date()?);
        let wall = day + if cursor.0.is_empty() { 0 } else { cursor.time()? };
        match cursor.0.trim_start() {
            "" => Some(wall),
            name => zone.to_wall(Zone::named(name)?.to_unix(wall)?),
        }
    };
    read().ok_or_else(|| not_a_date(text, "it is not a time such as 2012-09-17 23:51:45"))
}

fn not_a_date(text: &str, reason: &'static str) -> Miss {
    let mut cursor = Cursor(trim(text));
    let mut part =
        || cursor.number(1..=2).is_some_and(|part| part <= 12) && "/-.".chars().any(|mark| cursor.skip(mark));
    Miss::Fault(match part() && part() {
        true => "it could be day-first or month-first, so give a pattern, as in to_date(x, 'd/M/yyyy')",
        false => reason,
    })
}
