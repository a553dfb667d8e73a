//! Units of time, and wall-clock arithmetic in them: every day has 24 hours.

use super::binding::Binding;
use super::call::{Call, kernel};
use super::rows::{Miss, OVERFLOW};
use crate::batch::Type::{Bigint, Date, String, Timestamp};
use crate::batch::calendar::{
    Civil, MICROS_PER_HOUR, MICROS_PER_MINUTE, checked_timestamp, day_of, midnight, time_of, weekday,
};
use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND};
use crate::error::{Error, Result};

const MICROS_PER_WEEK: i64 = 7 * MICROS_PER_DAY;

#[derive(Clone, Copy)]
pub enum Unit {
    Micros(i64),
    Months(i64),
}

impl Unit {
    pub fn named(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_uppercase().as_str() {
            "MICROSECOND" => Self::Micros(1),
            "MILLISECOND" => Self::Micros(1000),
            "SECOND" => Self::Micros(MICROS_PER_SECOND),
            "MINUTE" => Self::Micros(MICROS_PER_MINUTE),
            "HOUR" => Self::Micros(MICROS_PER_HOUR),
            "DAY" | "DD" | "DAYOFYEAR" => Self::Micros(MICROS_PER_DAY),
            "WEEK" => Self::Micros(MICROS_PER_WEEK),
            "MONTH" | "MON" | "MM" => Self::Months(1),
            "QUARTER" => Self::Months(3),
            "YEAR" | "YYYY" | "YY" => Self::Months(12),
            _ => {
                let units =
                    "YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND";
                return Err(Error::query(format!("'{name}' is not a unit of time. Use {units}.")));
            }
        })
    }

    pub fn add(self, count: i64, time: i64) -> Option<i64> {
        match self {
            Self::Micros(size) => checked_timestamp(time.checked_add(count.checked_mul(size)?)?),
            Self::Months(size) => {
                let date = Civil::of(day_of(time)).add_months(count.checked_mul(size)?)?;
                Some(midnight(date.days()) + time_of(time))
            }
        }
    }

    /// The first day of the week, month, quarter or year.
    fn first_day(self, days: i32) -> i32 {
        let Self::Months(size) = self else { return days.wrapping_sub(weekday(days)) };
        let date = Civil::of(days);
        Civil { month: date.month - (date.month - 1) % size as u32, day: 1, ..date }.days()
    }
}

/// Expands `$body` with the usual sizes as constants, which turns a division into a multiplication.
macro_rules! with_constant {
    ($size:ident => $body:expr) => {
        with_constant!($size => $body, MICROS_PER_SECOND, MICROS_PER_MINUTE, MICROS_PER_HOUR, MICROS_PER_DAY)
    };
    ($size:ident => $body:expr, $($constant:ident),*) => {
        match $size {
            $($constant => { let $size = || $constant; $body })*
            size => { let $size = move || size; $body }
        }
    };
}

pub fn timestampadd(binding: Binding) -> Result<Call> {
    const MISS: Miss = Miss::Fault(OVERFLOW);
    binding.compiled(0, &[String, Bigint, Timestamp], Timestamp, |name| {
        Ok(match Unit::named(name)? {
            Unit::Micros(size) => {
                let most = (i64::MAX / 2 / size) as u64;
                let add = move |count: i64, time: i64| {
                    checked_timestamp(time.wrapping_add(count.wrapping_mul(size)))
                        .filter(|_| count.unsigned_abs() < most)
                };
                kernel(move |rows| rows.binary([1, 2], MISS, add))
            }
            unit => kernel(move |rows| rows.binary([1, 2], MISS, |count, time| unit.add(count, time))),
        })
    })
}

fn whole_months(start: i64, end: i64) -> i64 {
    let place = |time| (Civil::of(day_of(time)), time_of(time));
    let ((start, start_time), (end, end_time)) = (place(start), place(end));
    let months = end.months() - start.months();
    let rest = (end.day, end_time).cmp(&(start.day, start_time)) as i64;
    if rest == -months.signum() { months + rest } else { months }
}

pub fn timestampdiff(binding: Binding) -> Result<Call> {
    binding.compiled(0, &[String, Timestamp], Bigint, |name| {
        Ok(match Unit::named(name)? {
            Unit::Micros(size) => with_constant!(size => kernel(move |rows| {
                rows.binary([1, 2], Miss::Null, |start: i64, end: i64| Some(end.wrapping_sub(start) / size()))
            })),
            Unit::Months(size) => kernel(move |rows| {
                rows.binary([1, 2], Miss::Null, |start, end| Some(whole_months(start, end) / size))
            }),
        })
    })
}

pub fn date_trunc(binding: Binding) -> Result<Call> {
    binding.compiled(0, &[String, Timestamp], Timestamp, |name| {
        Ok(match Unit::named(name)? {
            Unit::Micros(size) if size < MICROS_PER_WEEK => with_constant!(size => kernel(move |rows| {
                rows.map(1, |time: i64| time.wrapping_sub(time.rem_euclid(size())))
            })),
            unit => kernel(move |rows| rows.map(1, |time| midnight(unit.first_day(day_of(time))))),
        })
    })
}

pub fn trunc(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[Date, String], Date, |name| match Unit::named(name)? {
        Unit::Micros(..MICROS_PER_WEEK) => Err(Error::query(format!(
            "trunc takes YEAR, QUARTER, MONTH or WEEK. For '{name}', use date_trunc."
        ))),
        unit => Ok(kernel(move |rows| rows.map(0, |days| unit.first_day(days)))),
    })
}
