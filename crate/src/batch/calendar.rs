//! The Gregorian calendar over day and microsecond numbers, without branches, for use in tight loops.
//! Dates run from the year -9999 to 9999.

use std::ops::RangeInclusive;

use super::{MICROS_PER_DAY, MICROS_PER_SECOND};

pub const MICROS_PER_MINUTE: i64 = 60 * MICROS_PER_SECOND;
pub const MICROS_PER_HOUR: i64 = 60 * MICROS_PER_MINUTE;

const DAYS: RangeInclusive<i64> = -4_371_587..=2_932_896;
const MONTH_LENGTHS: [u8; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_PER_ERA: u32 = 146_097;
/// Counting from 1 March of this many years before year 0 keeps every number unsigned.
const YEARS_BEFORE: u32 = 82 * 400;
const DAYS_BEFORE: u32 = 719_468 + 82 * DAYS_PER_ERA;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Civil {
    pub year: i32,
    pub month: u32,
    pub day: u32,
}

impl Civil {
    /// `None` if there is no such date.
    #[inline(always)]
    pub fn new(year: i32, month: u32, day: u32) -> Option<Self> {
        let date = Self { year, month, day };
        let exists = (-9999..=9999).contains(&year) && (1..=12).contains(&month);
        // The table spares nearly every date a branch on its month.
        let is_plain = exists && (1..=MONTH_LENGTHS[month as usize - 1].into()).contains(&day);
        (is_plain || exists && day == date.month_length()).then_some(date)
    }

    /// The date that is `days` after 1970-01-01.
    #[inline]
    pub fn of(days: i32) -> Self {
        let quarter_days = (days as u32).wrapping_add(DAYS_BEFORE) << 2 | 3;
        let (century, in_century) = (quarter_days / DAYS_PER_ERA, (quarter_days % DAYS_PER_ERA) | 3);
        let (year, in_year) = (100 * century + in_century / 1461, in_century % 1461 / 4);
        let since_march = (5 * in_year + 2) / 153;
        let next_year = u32::from(since_march >= 10);
        Self {
            year: (year + next_year) as i32 - YEARS_BEFORE as i32,
            month: since_march + 3 - 12 * next_year,
            day: in_year - (153 * since_march + 2) / 5 + 1,
        }
    }

    /// Days since 1970-01-01.
    #[inline]
    pub fn days(self) -> i32 {
        let early = u32::from(self.month <= 2);
        // Any value may lie under a NULL, so this must not overflow.
        let year = (self.year as u32).wrapping_add(YEARS_BEFORE - early);
        let in_year = (153 * (self.month + 12 * early - 3) + 2) / 5 + self.day - 1;
        let rest = year / 4 - year / 100 + year / 400 + in_year;
        year.wrapping_mul(365).wrapping_add(rest).wrapping_sub(DAYS_BEFORE) as i32
    }

    pub fn month_length(self) -> u32 {
        let is_leap = || self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0);
        u32::from(MONTH_LENGTHS[self.month as usize - 1]) + u32::from(self.month == 2 && is_leap())
    }

    pub fn day_of_year(self) -> i32 {
        self.days().wrapping_sub(Self { month: 1, day: 0, ..self }.days())
    }

    /// Months since the start of year 0.
    pub fn months(self) -> i64 {
        i64::from(self.year) * 12 + i64::from(self.month) - 1
    }

    /// A day that the new month lacks becomes its last.
    pub fn add_months(self, months: i64) -> Option<Self> {
        let months = self.months().checked_add(months)?;
        let first = Self::new(months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as u32 + 1, 1)?;
        Some(Self { day: self.day.min(first.month_length()), ..first })
    }
}

/// 0 for Monday to 6 for Sunday.
#[inline]
pub fn weekday(days: i32) -> i32 {
    days.wrapping_add(3).rem_euclid(7)
}

#[inline]
pub fn day_of(timestamp: i64) -> i32 {
    timestamp.div_euclid(MICROS_PER_DAY) as i32
}

#[inline]
pub fn time_of(timestamp: i64) -> i64 {
    timestamp.rem_euclid(MICROS_PER_DAY)
}

#[inline]
pub fn midnight(days: i32) -> i64 {
    i64::from(days).wrapping_mul(MICROS_PER_DAY)
}

#[inline]
pub fn checked_date(days: i64) -> Option<i32> {
    DAYS.contains(&days).then_some(days as i32)
}

#[inline]
pub fn checked_timestamp(micros: i64) -> Option<i64> {
    (DAYS.start() * MICROS_PER_DAY..(DAYS.end() + 1) * MICROS_PER_DAY).contains(&micros).then_some(micros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_jiff_on_every_day() {
        let mut date = jiff::civil::Date::MIN;
        for days in DAYS.map(|days| days as i32) {
            let civil = Civil::new(date.year().into(), date.month() as u32, date.day() as u32).unwrap();
            assert_eq!((Civil::of(days), civil.days()), (civil, days));
            date = date.tomorrow().unwrap_or(date);
        }
        assert_eq!(date, jiff::civil::Date::MAX);
    }
}
