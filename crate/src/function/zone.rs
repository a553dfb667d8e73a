//! Between Unix time and the wall clock. A TIMESTAMP has no zone, so only these conversions need one.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use crate::batch::MICROS_PER_SECOND;
use crate::batch::calendar::checked_timestamp;

#[derive(Clone)]
pub struct Zone {
    rules: TimeZone,
    /// The offset in microseconds, if it never changes.
    fixed: Option<i64>,
}

fn micros(offset: Offset) -> i64 {
    i64::from(offset.seconds()) * MICROS_PER_SECOND
}

impl Zone {
    pub fn new(rules: &TimeZone) -> Self {
        Self { rules: rules.clone(), fixed: rules.to_fixed_offset().ok().map(micros) }
    }

    /// `Z`, `UTC`, `+08:00`, `GMT+8` or `Asia/Shanghai`.
    pub fn named(name: &str) -> Option<Self> {
        let offset = ["UTC", "GMT", "UT", "Z"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let rules = match offset_seconds(offset.unwrap_or(name)).or((offset == Some("")).then_some(0)) {
            Some(seconds) => TimeZone::fixed(Offset::from_seconds(seconds).ok()?),
            None => TimeZone::get(name).ok()?,
        };
        Some(Self::new(&rules))
    }

    /// The wall clock at a Unix time, both in microseconds.
    #[inline]
    pub fn to_wall(&self, unix: i64) -> Option<i64> {
        let offset = match self.fixed {
            Some(offset) => offset,
            None => micros(self.rules.to_offset(Timestamp::from_microsecond(unix).ok()?)),
        };
        checked_timestamp(unix.checked_add(offset)?)
    }

    /// A time that occurs twice is the earlier one; one that is skipped moves forward.
    #[inline]
    pub fn to_unix(&self, wall: i64) -> Option<i64> {
        if let Some(offset) = self.fixed {
            return wall.checked_sub(offset);
        }
        let clock = Offset::UTC.to_datetime(Timestamp::from_microsecond(wall).ok()?);
        Some(self.rules.to_timestamp(clock).ok()?.as_microsecond())
    }
}

/// `+8`, `+08`, `+0800` or `-03:30`.
pub fn offset_seconds(text: &str) -> Option<i32> {
    let (sign, rest) =
        text.strip_prefix('+').map(|rest| (1, rest)).or(text.strip_prefix('-').map(|rest| (-1, rest)))?;
    let (hours, minutes) = match rest.split_once(':') {
        Some(parts) => parts,
        None if rest.len() == 4 => rest.split_at_checked(2)?,
        None => (rest, "0"),
    };
    let (hours, minutes) = (i32::from(hours.parse::<u8>().ok()?), i32::from(minutes.parse::<u8>().ok()?));
    (minutes < 60 && hours * 60 + minutes <= 18 * 60).then_some(sign * (hours * 3600 + minutes * 60))
}
