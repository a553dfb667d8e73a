//! Dates and times as people write them.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::batch::calendar::Civil;
use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND};

/// The order of a date's three numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Ymd,
    Dmy,
    Mdy,
}

impl Order {
    pub const ALL: [Self; 3] = [Self::Ymd, Self::Dmy, Self::Mdy];
}

pub struct Moment {
    /// Days since 1970 under each [`Order`] that makes it a date.
    pub days: [Option<i32>; 3],
    /// Microseconds since midnight.
    pub time: Option<i64>,
    /// Seconds east of UTC.
    offset: Option<i64>,
}

impl Moment {
    /// Microseconds since 1970 on the wall clock: that of `zone`, if the text had an offset.
    pub fn micros(&self, order: Order, zone: &TimeZone) -> Option<i64> {
        let clock = i64::from(self.days[order as usize]?) * MICROS_PER_DAY + self.time.unwrap_or(0);
        let Some(offset) = self.offset else { return Some(clock) };
        let utc = clock - offset * MICROS_PER_SECOND;
        let instant = Timestamp::from_microsecond(utc).unwrap_or(Timestamp::MAX);
        Some(utc + i64::from(zone.to_offset(instant).seconds()) * MICROS_PER_SECOND)
    }
}

/// Eight bytes of a fixed shape, such as `00:00:00`, where each `0` stands for a digit.
struct Shape {
    zeros: u64,
    /// Adding this carries into a byte's top bit if a digit is over 9, or a separator differs at all.
    headroom: u64,
}

impl Shape {
    const fn new(zeros: &[u8; 8]) -> Self {
        let (mut headroom, mut index) = ([0x7f; 8], 0);
        while index < 8 {
            if zeros[index] == b'0' {
                headroom[index] = 0x76;
            }
            index += 1;
        }
        Self { zeros: u64::from_le_bytes(*zeros), headroom: u64::from_le_bytes(headroom) }
    }

    /// For each place, the number that its digit and the next one make.
    #[inline(always)]
    fn pairs(&self, text: &[u8; 8]) -> Option<[u8; 8]> {
        let digits = u64::from_le_bytes(*text) ^ self.zeros;
        let is_shaped = (digits.wrapping_add(self.headroom) | digits) & 0x8080_8080_8080_8080 == 0;
        if is_shaped { Some((digits * 10 + (digits >> 8)).to_le_bytes()) } else { None }
    }
}

/// `2020-01-05` as days since 1970.
#[inline(always)]
pub fn iso_date(text: &[u8; 10]) -> Option<i32> {
    let [century, ..] = const { Shape::new(b"0000-00-") }.pairs(text.first_chunk()?)?;
    let [year, _, _, month, _, _, day, _] = const { Shape::new(b"00-00-00") }.pairs(text.last_chunk()?)?;
    days(u32::from(century) * 100 + u32::from(year), month.into(), day.into())
}

/// `23:51:45` as seconds since midnight.
#[inline(always)]
pub fn iso_time(text: &[u8; 8]) -> Option<u32> {
    let [hour, _, _, minute, _, _, second, _] = const { Shape::new(b"00:00:00") }.pairs(text)?;
    let seconds = u32::from(hour) * 3600 + u32::from(minute) * 60 + u32::from(second);
    (hour < 24 && minute < 60 && second < 60).then_some(seconds)
}

/// Days since 1970.
#[inline(always)]
fn days(year: u32, month: u32, day: u32) -> Option<i32> {
    Some(Civil::new(year.try_into().ok().filter(|&year| year > 0)?, month, day)?.days())
}

pub fn read(text: &str) -> Option<Moment> {
    let mut rest = Rest(text);
    let days = rest.date().filter(|days| days.iter().any(Option::is_some))?;
    if rest.0.is_empty() {
        return Some(Moment { days, time: None, offset: None });
    }
    rest.eat(&["T", ", ", " ", ""]);
    let time = Some(rest.time()?);
    let offset = if rest.0.is_empty() { None } else { Some(rest.offset()?) };
    rest.0.is_empty().then_some(Moment { days, time, offset })
}

/// A time of day alone, such as `8:05:00`, in microseconds.
pub fn read_time(text: &str) -> Option<i64> {
    let mut rest = Rest(text);
    rest.time().filter(|_| rest.0.is_empty())
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The text that is still to be read.
struct Rest<'a>(&'a str);

impl Rest<'_> {
    /// Takes the first of these that comes next.
    #[inline(always)]
    fn eat(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let choice = choices.iter().find(|choice| self.0.starts_with(**choice))?;
        self.0 = &self.0[choice.len()..];
        Some(choice)
    }

    /// A number of `fewest` to `most` digits, and how many it has.
    #[inline(always)]
    fn number(&mut self, fewest: usize, most: usize) -> Option<(u32, usize)> {
        let length = self.0.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.0.split_at(length);
        (length >= fewest).then(|| {
            self.0 = rest;
            (digits.bytes().fold(0, |value, digit| value * 10 + u32::from(digit - b'0')), length)
        })
    }

    fn month_name(&mut self) -> Option<u32> {
        let (word, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_alphabetic).count());
        let is_named = |month: &&str| {
            month.get(..word.len().max(3)).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let month = MONTHS.iter().position(is_named)?;
        self.0 = rest;
        Some(month as u32 + 1)
    }

    /// A year, and whether it had only two digits. Those are read as Excel reads them.
    fn year(&mut self) -> Option<(u32, bool)> {
        match self.number(2, 4)? {
            (year, 4) => Some((year, false)),
            (year, 2) => Some((full_year(year), true)),
            _ => None,
        }
    }

    fn date(&mut self) -> Option<[Option<i32>; 3]> {
        let Some((first, length)) = self.number(1, 4) else {
            let month = self.month_name()?;
            self.eat(&[". ", " "])?;
            let day = self.number(1, 2)?.0;
            self.eat(&[", ", " "])?;
            return Some([days(self.number(4, 4)?.0, month, day); 3]);
        };
        let separator = self.eat(&["-", "/", ".", "年", " "])?;
        if length <= 2
            && let Some(month) = self.month_name()
        {
            self.eat(&[separator])?;
            return Some([days(self.year()?.0, month, first); 3]);
        }
        let second = self.number(1, 2).filter(|_| separator != " ")?.0;
        self.eat(&[if separator == "年" { "月" } else { separator }])?;
        if length == 4 {
            let day = self.number(1, 2)?.0;
            self.eat(&[if separator == "年" { "日" } else { "" }])?;
            return Some([days(first, second, day); 3]);
        }
        // Without a century, 1.2.10 is a version and 10-11-12 a code.
        let (year, is_short) = self.year().filter(|_| length <= 2 && separator != "年")?;
        let year_first =
            if is_short && length == 2 { days(full_year(first), second, year % 100) } else { None };
        (!is_short || separator == "/")
            .then(|| [year_first, days(year, second, first), days(year, first, second)])
    }

    fn time(&mut self) -> Option<i64> {
        let mut hour = self.number(1, 2)?.0;
        self.eat(&[":"])?;
        let (minute, mut second, mut micros) = (self.number(2, 2)?.0, 0, 0);
        if self.eat(&[":"]).is_some() {
            second = self.number(2, 2)?.0;
            if self.eat(&[".", ","]).is_some() {
                let (fraction, length) = self.number(1, 6)?;
                micros = fraction * 10_u32.pow(6 - length as u32);
                self.0 = self.0.trim_start_matches('0');
            }
        }
        if let Some(half) = self.eat(&[" AM", " PM", " am", " pm", "AM", "PM", "\u{202f}AM", "\u{202f}PM"]) {
            hour = (1..=12).contains(&hour).then_some(hour % 12)?
                + if half.contains(['P', 'p']) { 12 } else { 0 };
        }
        let seconds = i64::from(hour * 3600 + minute * 60 + second);
        (hour < 24 && minute < 60 && second < 60).then_some(seconds * MICROS_PER_SECOND + i64::from(micros))
    }

    fn offset(&mut self) -> Option<i64> {
        let sign = match self.eat(&["Z", " UTC", " GMT", "+", " +", "-", " -"])?.trim_start() {
            "+" => 1,
            "-" => -1,
            _ => return Some(0),
        };
        let hours = self.number(2, 2)?.0;
        self.eat(&[":"]);
        let minutes = self.number(2, 2).map_or(0, |(minutes, _)| minutes);
        (hours <= 18 && minutes < 60).then_some(sign * i64::from(hours * 3600 + minutes * 60))
    }
}

fn full_year(year: u32) -> u32 {
    year + if year < 30 { 2000 } else { 1900 }
}
