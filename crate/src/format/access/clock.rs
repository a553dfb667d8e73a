//! A log's times, as microseconds on the clock that it was written by. A zone's offset is passed over.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::{Offset, TimeZone};

use crate::batch::MICROS_PER_SECOND;

pub struct Clock {
    zone: TimeZone,
    /// The last date's spelling with the separator after it, and its midnight. Logs repeat one all day.
    date: [u8; 12],
    date_length: usize,
    midnight: i64,
}

impl Clock {
    pub fn new(zone: TimeZone) -> Self {
        Self { zone, date: [0; 12], date_length: 0, midnight: 0 }
    }

    /// Reads `17/May/2015:10:05:03 +0000` or `2015-05-17T10:05:03.25+00:00`. Gives the time and its length.
    #[inline(always)]
    pub fn read(&mut self, text: &[u8]) -> Option<(i64, usize)> {
        let date = text.first_chunk()?;
        if *date != self.date || self.date_length == 0 {
            self.read_date(date)?;
        }
        let clock =
            u64::from_le_bytes(*text[self.date_length..].first_chunk()?) ^ u64::from_le_bytes(*b"00:00:00");
        // Each digit is now below 10, and each colon 0.
        let is_shaped = (clock | clock.wrapping_add(0x7676_7F76_767F_7676)) & 0x8080_8080_8080_8080 == 0;
        let pair = |shift: u32| (clock >> shift & 15) * 10 + (clock >> (shift + 8) & 15);
        let (hour, minute, second) = (pair(0), pair(24), pair(48));
        if !is_shaped || hour > 23 || minute > 59 || second > 60 {
            return None;
        }
        let mut micros =
            self.midnight + (hour * 3600 + minute * 60 + second.min(59)) as i64 * MICROS_PER_SECOND;
        let mut at = self.date_length + 8;
        if let [b'.', b'0'..=b'9', ..] = text[at..] {
            let digits = text[at + 1..].iter().take_while(|byte| byte.is_ascii_digit());
            let scales = [100_000, 10_000, 1000, 100, 10, 1];
            micros +=
                digits.clone().zip(scales).map(|(digit, scale)| i64::from(digit - b'0') * scale).sum::<i64>();
            at += 1 + digits.count();
        }
        let offset = match text[at..] {
            [b' ', b'+' | b'-', b'0'..=b'2', b'0'..=b'9', b'0'..=b'5', b'0'..=b'9', ..] => 6,
            [b'+' | b'-', b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..] => 6,
            [b'+' | b'-', b'0'..=b'2', b'0'..=b'9', b'0'..=b'5', b'0'..=b'9', ..] => 5,
            [b'Z', ..] => 1,
            _ => 0,
        };
        Some((micros, at + offset))
    }

    #[cold]
    fn read_date(&mut self, text: &[u8; 12]) -> Option<()> {
        let (pattern, length) = match text {
            [_, _, b'/', _, _, _, b'/', _, _, _, _, b':' | b' '] => ("%d/%b/%Y", 11),
            [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', _] => ("%Y-%m-%d", 10),
            _ => return None,
        };
        self.midnight = micros(Date::strptime(pattern, &text[..length]).ok()?.into())?;
        (self.date, self.date_length) = (*text, length + 1);
        Some(())
    }

    pub fn read_unix(&self, since_1970: f64) -> Option<i64> {
        micros(self.zone.to_datetime(Timestamp::from_microsecond(since_1970.round() as i64).ok()?))
    }

    pub fn read_pattern(pattern: &str, text: &[u8]) -> Option<(i64, usize)> {
        let (time, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
        Some((micros(time.to_datetime().ok()?)?, length))
    }
}

fn micros(time: DateTime) -> Option<i64> {
    Some(Offset::UTC.to_timestamp(time).ok()?.as_microsecond())
}
