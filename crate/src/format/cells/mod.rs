//! Columns whose type is guessed from their text. Every format without types of its own builds them here.

pub mod date;
mod guess;
mod number;

use std::sync::Arc;

use arrow_array::{
    ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, ListArray, TimestampMicrosecondArray,
};
use arrow_buffer::{Buffer, NullBufferBuilder, OffsetBuffer, ScalarBuffer};
use arrow_schema::Field;
pub use date::Order;
use guess::Kind;
pub use guess::{Guess, is_missing};
use jiff::tz::TimeZone;
use number::Number;
pub use number::{Mark, eight_digits};

use crate::batch::{MICROS_PER_DAY, MICROS_PER_SECOND, TextBuilder};
use crate::input::Chunk;

#[derive(Clone, Copy)]
pub struct Locale<'a> {
    pub prefers_comma: bool,
    pub zone: &'a TimeZone,
}

/// One column of one chunk. Cells are read as the table's guess says; one that does not fit changes
/// [`Self::guess`], and the chunk's rows are then of no use.
pub struct Cells<'a> {
    chunk: &'a Chunk,
    /// The chunk's.
    bytes: &'a [u8],
    locale: Locale<'a>,
    guess: Guess,
    /// How cells are kept; not at all in a column that is only being guessed at.
    kind: Option<Kind>,
    mark: Mark,
    count: usize,
    text: TextBuilder,
    /// The cells of any other kind: a double's bits, the end of a list's elements.
    values: Vec<i64>,
    nulls: NullBufferBuilder,
    elements: Option<Box<Self>>,
    /// The cell of a record that lacks this field, in place of NULL.
    pub(super) fallback: Option<String>,
}

impl<'a> Cells<'a> {
    pub(super) fn new(chunk: &'a Chunk, guess: Guess, locale: Locale<'a>, is_kept: bool) -> Self {
        let kind = is_kept.then(|| guess.kind());
        let mark = match kind {
            Some(Kind::Bigint(Some(mark)) | Kind::Double(Some(mark))) => mark,
            _ if locale.prefers_comma => Mark::Comma,
            _ => Mark::Point,
        };
        let (text, nulls) = (TextBuilder::over(chunk.buffer().clone(), 0), NullBufferBuilder::new(0));
        Self {
            chunk,
            bytes: chunk.buffer(),
            locale,
            guess,
            kind,
            mark,
            count: 0,
            text,
            values: Vec::new(),
            nulls,
            elements: None,
            fallback: None,
        }
    }

    pub(super) fn guess(&self) -> Guess {
        self.guess
    }

    /// The cells so far.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Makes room for this many cells, before the first.
    pub fn expect(&mut self, cells: usize) {
        match self.kind {
            _ if self.count > 0 => {}
            Some(Kind::Text) => self.text = TextBuilder::over(self.chunk.buffer().clone(), cells),
            Some(_) => self.values.reserve(cells),
            None => {}
        }
    }

    /// Adds a cell. Text that lies in the chunk is not copied.
    #[inline(always)]
    pub fn push(&mut self, cell: &str) {
        let bytes = cell.as_bytes();
        // The usual spellings, which say nothing new about a column that is already of their kind.
        let value = match self.kind {
            Some(Kind::Text) if self.guess.is_text() => return self.push_text(cell),
            Some(Kind::Bigint(_)) => self.plain_whole(bytes),
            Some(Kind::Double(_)) => self.plain_double(bytes),
            Some(Kind::Date(_)) => iso_date(bytes),
            Some(Kind::Timestamp(_)) => iso_timestamp(bytes),
            _ => None,
        };
        match value {
            Some(value) => self.push_value(value),
            None => self.push_unusual(cell),
        }
    }

    /// Adds a cell that its format marks as text. It may still be a date, but not a number.
    #[inline]
    pub fn push_string(&mut self, cell: &str) {
        if !self.guess.is_text() && !is_missing(cell.trim_ascii()) {
            self.guess.see_string();
        }
        self.push(cell);
    }

    /// Adds a list, whose elements `fill` pushes. In a column with other values it is the text `written`.
    pub fn push_list(&mut self, written: &str, fill: impl FnOnce(&mut Self)) {
        let is_list = self.kind == Some(Kind::List);
        if self.guess.allows_list() {
            let elements = self.elements(is_list);
            fill(elements);
            let (guess, end) = (elements.guess, elements.count);
            self.guess.see_list(guess);
            if is_list {
                return self.push_value(end as i64);
            }
        } else {
            self.guess = Guess::TEXT;
        }
        if self.is_text() { self.push_text(written) } else { self.push_null() }
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.count += 1;
        if self.is_text() {
            self.text.push_null();
        } else if self.kind.is_some() {
            // A list that is NULL ends where the one before it did.
            self.values.push(self.elements.as_ref().map_or(0, |elements| elements.count as i64));
            self.nulls.append_null();
        }
    }

    /// Adds the cells of records that lack this field, until there are this many.
    #[inline]
    pub fn pad_to(&mut self, count: usize) {
        if self.kind.is_none() && self.fallback.is_none() {
            self.count = self.count.max(count);
        }
        if self.count < count {
            let fallback = self.fallback.take();
            while self.count < count {
                match &fallback {
                    Some(cell) => self.push(cell),
                    None => self.push_null(),
                }
            }
            self.fallback = fallback;
        }
    }

    pub(super) fn finish(mut self, rows: usize) -> ArrayRef {
        self.pad_to(rows);
        let (values, nulls) = (std::mem::take(&mut self.values), self.nulls.finish());
        match self.kind {
            None | Some(Kind::Text | Kind::Doubtful(_)) => self.text.finish(),
            Some(Kind::Boolean) => {
                Arc::new(BooleanArray::new(values.iter().map(|&value| value != 0).collect(), nulls))
            }
            Some(Kind::Bigint(_)) => Arc::new(Int64Array::new(values.into(), nulls)),
            Some(Kind::Double(_)) => {
                Arc::new(Float64Array::new(ScalarBuffer::from(Buffer::from_vec(values)), nulls))
            }
            Some(Kind::Date(_)) => {
                Arc::new(Date32Array::new(values.iter().map(|&days| days as i32).collect(), nulls))
            }
            Some(Kind::Timestamp(_)) => Arc::new(TimestampMicrosecondArray::new(values.into(), nulls)),
            Some(Kind::List) => {
                let empty = || Self::new(self.chunk, self.guess.elements(), self.locale, true);
                let elements = self.elements.map_or_else(empty, |elements| *elements).finish(0);
                let offsets = OffsetBuffer::new([0].iter().chain(&values).map(|&end| end as i32).collect());
                let field = Arc::new(Field::new_list_field(elements.data_type().clone(), true));
                Arc::new(ListArray::new(field, offsets, elements, nulls))
            }
        }
    }

    #[inline(always)]
    fn is_text(&self) -> bool {
        matches!(self.kind, Some(Kind::Text | Kind::Doubtful(_)))
    }

    fn elements(&mut self, is_kept: bool) -> &mut Self {
        self.elements.get_or_insert_with(|| {
            Box::new(Self::new(self.chunk, self.guess.elements(), self.locale, is_kept))
        })
    }

    /// Where a cell starts in the chunk; past the chunk's end if it lies elsewhere.
    #[inline(always)]
    fn offset(&self, cell: &[u8]) -> usize {
        cell.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr())
    }

    #[inline(always)]
    fn plain_whole(&self, cell: &[u8]) -> Option<i64> {
        Some(number::plain(self.bytes.get(self.offset(cell)..)?.first_chunk()?, cell.len(), None)?.0)
    }

    #[inline(always)]
    fn plain_double(&self, cell: &[u8]) -> Option<i64> {
        let window = self.bytes.get(self.offset(cell)..)?.first_chunk()?;
        let (digits, decimals) = number::plain(window, cell.len(), Some(self.mark.byte()))?;
        let may_settle_mark =
            self.guess.allows_both_marks() && decimals > 0 && (decimals != 3 || self.locale.prefers_comma);
        (!may_settle_mark).then(|| number::scale(digits, decimals).to_bits() as i64)
    }

    #[inline(always)]
    fn push_value(&mut self, value: i64) {
        self.count += 1;
        self.values.push(value);
        self.nulls.append_non_null();
    }

    #[inline(always)]
    fn push_text(&mut self, cell: &str) {
        self.count += 1;
        let start = self.offset(cell.as_bytes());
        if start < self.bytes.len() {
            // SAFETY: `cell` starts within the chunk, so these are its own bytes.
            unsafe { self.text.push_range(start..start + cell.len()) }
        } else {
            self.text.push(cell);
        }
    }

    #[inline(never)]
    fn push_unusual(&mut self, cell: &str) {
        let text = cell.trim();
        let value = if self.guess.is_text() || is_missing(text) { None } else { self.read(text) };
        match value {
            _ if self.is_text() => self.push_text(cell),
            Some(value) => self.push_value(value),
            None => self.push_null(),
        }
    }

    /// Lets the guess see a value, and reads it as the column's kind.
    fn read(&mut self, text: &str) -> Option<i64> {
        if let Some(kind @ (Kind::Date(order) | Kind::Timestamp(order))) = self.kind
            && let Some(moment) = date::read(text)
        {
            self.guess.see_moment(&moment);
            let days = moment.days[order as usize].map(i64::from);
            return if kind == Kind::Date(order) { days } else { moment.micros(order, self.locale.zone) };
        }
        self.guess.see(text, self.locale.prefers_comma);
        match self.kind? {
            Kind::Boolean => guess::boolean(text).map(i64::from),
            kind @ (Kind::Bigint(_) | Kind::Double(_)) => match (number::read(text, self.mark)?, kind) {
                (Number::Whole(whole), Kind::Bigint(_)) => Some(whole),
                (Number::Whole(whole), _) => Some((whole as f64).to_bits() as i64),
                (Number::Decimal(decimal), _) => Some(decimal.to_bits() as i64),
            },
            _ => None,
        }
    }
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
