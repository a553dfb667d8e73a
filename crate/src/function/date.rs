//! The parts of dates and times, and conversions to and from text and Unix time.

use super::binding::Binding;
use super::call::{Call, kernel};
use super::cast::conversion;
use super::date_pattern::DatePattern;
use super::rows::{Cell, Miss, OVERFLOW};
use super::zone::Zone;
use crate::batch::Type::{self, Bigint, Date, Double, Timestamp};
use crate::batch::calendar::{Civil, checked_date, day_of, midnight, time_of, weekday};
use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND, Value};
use crate::error::{Error, Result};

const TEXT: Type = Type::String;
const RANGE: Miss = Miss::Fault(OVERFLOW);
const USUAL_PATTERN: &str = "yyyy-MM-dd HH:mm:ss";

pub fn date_part(binding: Binding, part: impl Fn(i32) -> i32 + Send + Sync + 'static) -> Result<Call> {
    binding.call(&[Date], Bigint, move |rows| rows.map(0, |days| i64::from(part(days))))
}

/// `part` is given the seconds since midnight.
pub fn time_part(binding: Binding, part: impl Fn(u32) -> u32 + Send + Sync + 'static) -> Result<Call> {
    let part = move |time| i64::from(part((time_of(time) / MICROS_PER_SECOND) as u32));
    binding.call(&[Timestamp], Bigint, move |rows| rows.map(0, &part))
}

/// A week belongs to the year of its Thursday.
pub fn week_of_year(days: i32) -> i32 {
    Civil::of(days.wrapping_add(3 - weekday(days))).day_of_year().wrapping_add(6) / 7
}

pub fn datediff(binding: Binding) -> Result<Call> {
    let days = |end: i32, start: i32| Some(i64::from(end) - i64::from(start));
    binding.call(&[Date], Bigint, move |rows| rows.binary([0, 1], RANGE, days))
}

pub fn add_months(binding: Binding) -> Result<Call> {
    let add = |days, months| Some(Civil::of(days).add_months(months)?.days());
    binding.call(&[Date, Bigint], Date, move |rows| rows.binary([0, 1], RANGE, add))
}

/// Whole if both are the same day of the month or the last; otherwise the rest counts in months of 31 days.
pub fn months_between(binding: Binding) -> Result<Call> {
    let months = |end_time: i64, start_time: i64| {
        let (end, start) = (Civil::of(day_of(end_time)), Civil::of(day_of(start_time)));
        let whole = (end.months() - start.months()) as f64;
        if end.day == start.day || (end.day == end.month_length() && start.day == start.month_length()) {
            return Some(whole);
        }
        let seconds =
            |date: Civil, time| (i64::from(date.day) * MICROS_PER_DAY + time_of(time)) / MICROS_PER_SECOND;
        let rest = (seconds(end, end_time) - seconds(start, start_time)) as f64 / (31.0 * 86_400.0);
        Some(((whole + rest) * 1e8 + 0.5).floor() / 1e8)
    };
    binding.call(&[Timestamp], Double, move |rows| rows.binary([0, 1], RANGE, months))
}

pub fn last_day(binding: Binding) -> Result<Call> {
    let last = |date: Civil| Civil { day: date.month_length(), ..date }.days();
    binding.call(&[Date], Date, move |rows| rows.map(0, |days| last(Civil::of(days))))
}

pub fn make_date(binding: Binding) -> Result<Call> {
    binding.call(&[Bigint], Date, |rows| {
        let [years, months, days] = [0, 1, 2].map(|index| rows.cells::<i64>(index));
        let date = |row| {
            Civil::new(
                years.at(row).try_into().ok()?,
                months.at(row).try_into().ok()?,
                days.at(row).try_into().ok()?,
            )
        };
        rows.each(|row| date(row).map(Civil::days).ok_or(Miss::Fault("there is no such date")))
    })
}

pub fn unix_date(binding: Binding) -> Result<Call> {
    date_part(binding, |days| days)
}

pub fn date_from_unix_date(binding: Binding) -> Result<Call> {
    binding.call(&[Bigint], Date, |rows| rows.unary(0, RANGE, checked_date))
}

fn zone(binding: Binding) -> Zone {
    Zone::new(&binding.context.timezone)
}

/// `to_date` and `to_timestamp`: a cast, unless there is text and a pattern for it.
pub fn to_time(binding: Binding, ty: Type) -> Result<Call> {
    let (from, zone) = (binding.ty(0), zone(binding));
    if !binding.has(1) || matches!(from, Date | Timestamp) {
        let from = if *from == Bigint && ty == Date { &TEXT } else { from };
        let cast = conversion(from, &ty, zone).ok_or_else(|| binding.mismatch(""))?;
        return binding.call(&[from.clone(), TEXT], ty, move |rows| cast(rows));
    }
    binding.compiled(1, &[TEXT], ty, move |pattern| {
        let (pattern, zone) = (DatePattern::for_reading(pattern)?, zone.clone());
        Ok(kernel(move |rows| {
            let texts = rows.texts(0);
            let read = |row| pattern.read(texts.at(row), &zone);
            if rows.call.returns == Date { rows.each(|row| read(row).map(day_of)) } else { rows.each(read) }
        }))
    })
}

pub fn date_format(binding: Binding) -> Result<Call> {
    let zone = zone(binding);
    binding.compiled(1, &[Timestamp, TEXT], TEXT, move |pattern| {
        let (pattern, zone) = (DatePattern::new(pattern)?, zone.clone());
        Ok(kernel(move |rows| {
            let times = rows.cells(0);
            rows.written(|row, text| pattern.write(times.at(row), &zone, text))
        }))
    })
}

/// Binds a function whose second argument is a pattern that may be left out.
fn with_usual_pattern(
    binding: Binding,
    first: Type,
    returns: Type,
    compile: impl Fn(&str) -> Result<super::call::Kernel> + Send + Sync + 'static,
) -> Result<Call> {
    if binding.has(1) {
        return binding.compiled(1, &[first, TEXT], returns, compile);
    }
    let usual = compile(USUAL_PATTERN)?;
    binding.call(&[first], returns, move |rows| usual(rows))
}

pub fn from_unixtime(binding: Binding) -> Result<Call> {
    let zone = zone(binding);
    with_usual_pattern(binding, Bigint, TEXT, move |pattern| {
        let (pattern, zone) = (DatePattern::new(pattern)?, zone.clone());
        Ok(kernel(move |rows| {
            let seconds = rows.cells::<i64>(0);
            let wall = |row| zone.to_wall(seconds.at(row).checked_mul(MICROS_PER_SECOND)?);
            let too_late =
                Miss::Fault("that is not a time in seconds; for milliseconds, use timestamp_millis");
            rows.written(|row, text| pattern.write(wall(row).ok_or(too_late)?, &zone, text))
        }))
    })
}

pub fn unix_timestamp(binding: Binding) -> Result<Call> {
    let zone = zone(binding);
    if !binding.has(0) {
        return constant(binding, Value::Bigint(now().div_euclid(MICROS_PER_SECOND)), Bigint);
    }
    if matches!(binding.ty(0), Date | Timestamp) {
        // Unlike unix_seconds, this rounds towards zero.
        let seconds = move |wall| Some(zone.to_unix(wall)? / MICROS_PER_SECOND);
        return binding.call(&[Timestamp, TEXT], Bigint, move |rows| rows.unary(0, RANGE, &seconds));
    }
    with_usual_pattern(binding, TEXT, Bigint, move |pattern| {
        let (pattern, zone) = (DatePattern::for_reading(pattern)?, zone.clone());
        Ok(kernel(move |rows| {
            let texts = rows.texts(0);
            let unix = |row| -> Cell<i64> { zone.to_unix(pattern.read(texts.at(row), &zone)?).ok_or(RANGE) };
            rows.each(|row| Ok(unix(row)? / MICROS_PER_SECOND))
        }))
    })
}

/// Unix time in units of `size` microseconds.
pub fn to_unix(binding: Binding, size: i64) -> Result<Call> {
    let zone = zone(binding);
    binding.call(&[Timestamp], Bigint, move |rows| {
        rows.unary(0, RANGE, |wall| Some(zone.to_unix(wall)?.div_euclid(size)))
    })
}

pub fn from_unix(binding: Binding, size: i64) -> Result<Call> {
    if *binding.ty(0) == Double && size == MICROS_PER_SECOND {
        return to_time(binding, Timestamp);
    }
    let zone = zone(binding);
    binding.call(&[Bigint], Timestamp, move |rows| {
        rows.unary(0, RANGE, |count: i64| zone.to_wall(count.checked_mul(size)?))
    })
}

/// `from_utc_timestamp` and `to_utc_timestamp`.
pub fn shift_zone(binding: Binding, shift: fn(&Zone, i64) -> Option<i64>) -> Result<Call> {
    binding.compiled(1, &[Timestamp, TEXT], Timestamp, move |name| {
        let unknown = || {
            Error::query(format!("'{name}' is not a known time zone. An offset such as '+08:00' always is."))
        };
        let zone = Zone::named(name).ok_or_else(unknown)?;
        Ok(kernel(move |rows| rows.unary(0, RANGE, |time| shift(&zone, time))))
    })
}

/// Unix time in microseconds.
fn now() -> i64 {
    #[cfg(target_arch = "wasm32")]
    return js_sys::Date::now() as i64 * 1000;
    #[cfg(not(target_arch = "wasm32"))]
    jiff::Timestamp::now().as_microsecond()
}

pub fn current(binding: Binding, ty: Type) -> Result<Call> {
    let wall = zone(binding).to_wall(now()).unwrap_or(midnight(0));
    constant(binding, if ty == Date { Value::Date(day_of(wall)) } else { Value::Timestamp(wall) }, ty)
}

pub fn constant(binding: Binding, value: Value, ty: Type) -> Result<Call> {
    let array = Value::column(&[value], &ty);
    binding.call(&[], ty, move |_| Ok(array.clone()))
}
