//! The usual spellings, which say nothing new about a column that is already of their kind.

use std::ops::Range;

use super::guess::Kind;
use super::{Cells, date, number};
use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND};

impl Cells<'_> {
    /// Adds the cells at these places in the chunk, up to the first that is empty or not usual. Gives their number.
    ///
    /// # Safety
    /// Each place must start and end between characters.
    #[inline(always)]
    pub unsafe fn push_usual(&mut self, places: impl Iterator<Item = Range<usize>>) -> usize {
        let (bytes, mut values) = (self.bytes, std::mem::take(&mut self.values));
        let before = values.len();
        match self.kind {
            Some(Kind::Text) if self.guess.is_text() => {
                self.values = values;
                // SAFETY: the caller vouches for the places.
                let count = unsafe { self.text.push_ranges(places.take_while(|place| !place.is_empty())) };
                self.count += count;
                return count;
            }
            Some(Kind::Bigint(_)) => values.extend(places.map_while(|place| whole(bytes, place))),
            Some(Kind::Double(_)) => values.extend(places.map_while(|place| self.double(place))),
            Some(Kind::Date(_)) => values.extend(places.map_while(|place| iso_date(bytes.get(place)?))),
            Some(Kind::Timestamp(_)) => {
                values.extend(places.map_while(|place| iso_timestamp(bytes.get(place)?)))
            }
            _ => {}
        }
        let count = values.len() - before;
        self.values = values;
        self.nulls.append_n_non_nulls(count);
        self.count += count;
        count
    }

    /// The value of one cell, in a column that is not text.
    #[inline(always)]
    pub(super) fn usual_value(&self, cell: &[u8]) -> Option<i64> {
        let start = self.offset(cell);
        match self.kind? {
            Kind::Bigint(_) => whole(self.bytes, start..start.checked_add(cell.len())?),
            Kind::Double(_) => self.double(start..start.checked_add(cell.len())?),
            Kind::Date(_) => iso_date(cell),
            Kind::Timestamp(_) => iso_timestamp(cell),
            _ => None,
        }
    }

    #[inline(always)]
    fn double(&self, place: Range<usize>) -> Option<i64> {
        let window = self.bytes.get(place.start..)?.first_chunk()?;
        let (digits, decimals) = number::plain(window, place.len(), Some(self.mark.byte()))?;
        let may_settle_mark =
            self.guess.allows_both_marks() && decimals > 0 && (decimals != 3 || self.locale.prefers_comma);
        (!may_settle_mark).then(|| number::scale(digits, decimals).to_bits() as i64)
    }
}

#[inline(always)]
fn whole(bytes: &[u8], place: Range<usize>) -> Option<i64> {
    Some(number::plain(bytes.get(place.start..)?.first_chunk()?, place.len(), None)?.0)
}

#[inline(always)]
fn iso_date(bytes: &[u8]) -> Option<i64> {
    Some(date::iso_date(bytes.try_into().ok()?)?.into())
}

#[inline(always)]
fn iso_timestamp(bytes: &[u8]) -> Option<i64> {
    let (day, [b' ' | b'T', time @ ..]) = bytes.split_first_chunk()? else { return None };
    let (days, seconds) = (date::iso_date(day)?, date::iso_time(time.try_into().ok()?)?);
    Some(i64::from(days) * MICROS_PER_DAY + i64::from(seconds) * MICROS_PER_SECOND)
}
