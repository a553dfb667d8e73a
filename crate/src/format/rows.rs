//! Where a parser puts what it finds in a chunk: the wanted columns, the rejects and the counts.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, UInt32Array, new_null_array};
use jiff::tz::TimeZone;

use super::cells::{Cells, Guess, Locale};
use super::schema::{Known, Schema, Selection, Typing};
use super::{Options, Parsed, Rejected, Room, simd};
use crate::batch::{self, Batch, Type};
use crate::error::{Error, Result};
use crate::input::{Chunk, limits};

/// A wanted column, for the length of one chunk.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot(usize);

enum Content<'a> {
    Absent,
    Cells(Box<Cells<'a>>),
    /// One cell that holds for every row.
    Constant(Box<Cells<'a>>),
    Array(ArrayRef),
}

pub struct Rows<'a> {
    pub chunk: &'a Chunk,
    selection: &'a Selection,
    options: &'a Options,
    locale: Locale<'a>,
    /// The selection's columns, then those in `found`.
    contents: Vec<Content<'a>>,
    found: Schema,
    failure: Option<Error>,
    room: Room,
    /// An offset in the chunk, and its line.
    counted: (usize, u64),
    /// Each row's line, if they are wanted.
    lines: Option<Vec<u64>>,
    parsed: Parsed,
}

impl<'a> Rows<'a> {
    pub fn new(
        chunk: &'a Chunk,
        selection: &'a Selection,
        options: &'a Options,
        zone: &'a TimeZone,
        room: Room,
    ) -> Self {
        Self {
            chunk,
            selection,
            options,
            locale: Locale { prefers_comma: false, zone },
            contents: selection.columns.iter().map(|_| Content::Absent).collect(),
            found: Schema::default(),
            failure: None,
            room,
            counted: (0, chunk.place.line),
            lines: selection.line().map(|_| Vec::new()),
            parsed: Parsed::default(),
        }
    }

    /// The zone whose clock shows a time that is stored as an instant.
    pub fn zone(&self) -> &'a TimeZone {
        self.locale.zone
    }

    /// Says, before any column is declared, that this file is likely to write decimals with a comma.
    pub fn prefer_decimal_comma(&mut self) {
        self.locale.prefers_comma = true;
    }

    /// Declares a column whose type is guessed from its [`Self::cells`]. Gives nothing if it is not wanted.
    pub fn guessed(&mut self, name: &str) -> Option<Slot> {
        let (slot, typing) = self.slot(name, Typing::Guessed(Guess::new(self.options)))?;
        let (guess, fallback) = match (&mut self.contents[slot.0], typing) {
            (Content::Absent, Typing::Guessed(guess)) => (guess, None),
            (Content::Absent, Typing::Declared(ty)) => {
                if ty != Type::String {
                    self.failure = Some(other_type(name));
                }
                (Guess::TEXT, None)
            }
            (Content::Constant(constant), _) => (constant.guess(), constant.fallback.take()),
            _ => return Some(slot),
        };
        let mut cells = Cells::new(self.chunk, guess, self.locale, slot.0 < self.selection.columns.len());
        cells.fallback = fallback;
        self.contents[slot.0] = Content::Cells(Box::new(cells));
        Some(slot)
    }

    /// Declares a column of a known type, to be given to [`Self::set`]. Gives nothing if it is not wanted.
    pub fn typed(&mut self, name: &str, ty: Type) -> Option<Slot> {
        let declared = Typing::Declared(ty);
        let (slot, typing) = self.slot(name, declared.clone())?;
        if typing != declared {
            self.failure = Some(other_type(name));
        }
        Some(slot)
    }

    /// Declares a guessed column with one value in every row, unless the file has a column of that name. If
    /// that is declared later, the value is for the records that lack the field.
    pub fn constant(&mut self, name: &str, value: Option<&str>) {
        let Some((slot, _)) = self.slot(name, Typing::Guessed(Guess::new(self.options))) else { return };
        if let Content::Absent = self.contents[slot.0] {
            self.guessed(name);
            if let Content::Cells(mut cells) = std::mem::replace(&mut self.contents[slot.0], Content::Absent)
            {
                cells.fallback = value.map(Into::into);
                cells.pad_to(1);
                self.contents[slot.0] = Content::Constant(cells);
            }
        }
    }

    /// The cells of a column from [`Self::guessed`]. Those missing at the end are padded.
    #[inline(always)]
    pub fn cells(&mut self, slot: Slot) -> &mut Cells<'a> {
        match &mut self.contents[slot.0] {
            Content::Cells(cells) => cells,
            _ => unreachable!("the slot is not of a guessed column"),
        }
    }

    pub fn set(&mut self, slot: Slot, column: ArrayRef) {
        self.contents[slot.0] = Content::Array(column);
    }

    /// Counts the record that starts at this byte of the chunk as read, and the rows that it gave. Records,
    /// read or rejected, must come in order.
    #[inline(always)]
    pub fn add(&mut self, start: usize, rows: usize) {
        self.parsed.records += 1;
        self.parsed.rows += rows;
        if self.lines.is_some() {
            self.locate(start, rows);
        }
    }

    /// The same for records of one row each, without going through them unless their lines are wanted.
    #[inline]
    pub fn add_each(&mut self, starts: impl ExactSizeIterator<Item = usize>) {
        self.parsed.records += starts.len() as u64;
        self.parsed.rows += starts.len();
        if self.lines.is_some() {
            starts.for_each(|start| self.locate(start, 1));
        }
    }

    /// Changes the lines of the rows and then of the rejects so far, for a file that is not made of lines.
    pub fn renumber(&mut self, number: &mut dyn FnMut(u64) -> u64) {
        let rejects = self.parsed.rejects.iter_mut().map(|reject| &mut reject.line);
        self.lines.iter_mut().flatten().chain(rejects).for_each(|line| *line = number(*line));
    }

    #[cold]
    fn locate(&mut self, start: usize, rows: usize) {
        let line = self.line_at(start);
        self.lines.get_or_insert_default().extend(std::iter::repeat_n(line, rows));
    }

    fn line_at(&mut self, start: usize) -> u64 {
        let passed = memchr::memchr_iter(b'\n', &self.chunk.buffer()[self.counted.0..start]).count();
        self.counted = (start, self.counted.1 + passed as u64);
        self.counted.1
    }

    /// The rows so far.
    #[inline]
    pub fn count(&self) -> usize {
        self.parsed.rows
    }

    /// Counts one more of something that the report should state, such as "Short rows padded with NULL".
    pub fn note(&mut self, what: &'static str) {
        match self.parsed.counts.iter_mut().find(|(known, _)| *known == what) {
            Some((_, count)) => *count += 1,
            None => self.parsed.counts.push((what, 1)),
        }
    }

    /// Rejects the record at these bytes of the chunk.
    #[cold]
    pub fn reject(&mut self, record: Range<usize>, reason: &str) {
        self.parsed.rejected += 1;
        if self.parsed.rejects.len() < self.room.rejects {
            let line = self.line_at(record.start);
            let kept = self.chunk.text().floor_char_boundary(record.start + record.len().min(self.room.text));
            let text = self.chunk.show(record.start..kept).trim_end_matches(['\r', '\n']).into();
            self.parsed.rejects.push(Rejected { line, reason: reason.into(), text });
        }
    }

    /// Whether all of a record decoded. If not, it is rejected.
    #[inline]
    pub fn decodes(&mut self, record: &Range<usize>) -> bool {
        let is_damaged = self.chunk.is_damaged(record);
        if is_damaged {
            self.reject(
                record.clone(),
                "It has bytes, shown as \u{fffd}, that are not text in the file's encoding.",
            );
        }
        !is_damaged
    }

    /// Visits each line that decodes, without its line end, and rejects the others.
    #[inline]
    pub fn each_line(&mut self, mut visit: impl FnMut(&mut Self, Range<usize>)) {
        let bytes = self.chunk.text().as_bytes();
        let unended = bytes.last().is_some_and(|&last| last != b'\n').then_some(bytes.len());
        let mut start = 0;
        for end in simd::Positions::new(bytes, b'\n').chain(unended) {
            let line = start..start + without_returns(&bytes[start..end]).len();
            if self.decodes(&line) {
                visit(self, line);
            }
            start = end + 1;
        }
    }

    pub fn finish(mut self) -> Result<Parsed> {
        if let Some(failure) = self.failure {
            return Err(failure);
        }
        if let Some((slot, lines)) = self.selection.line().zip(self.lines)
            && let Content::Absent = self.contents[slot]
        {
            let lines = Int64Array::from_iter_values(lines.into_iter().map(u64::cast_signed));
            self.contents[slot] = Content::Array(Arc::new(lines));
        }
        let (rows, schema) = (self.parsed.rows, self.selection.schema.columns());
        let wanted = self.selection.columns.iter().map(|&index| &schema[index]);
        let mut columns = self.found.columns().is_empty().then(Vec::new);
        for (slot, (known, content)) in wanted.chain(self.found.columns()).zip(self.contents).enumerate() {
            let mut typing = known.typing.clone();
            if let (Content::Cells(cells) | Content::Constant(cells), Typing::Guessed(guess)) =
                (&content, &mut typing)
            {
                columns.take_if(|_| !cells.guess().reads_as(*guess));
                *guess = cells.guess();
            }
            if typing != known.typing || slot >= self.selection.columns.len() {
                self.parsed.lessons.push(Known { name: known.name.clone(), typing });
            }
            if let Some(columns) = &mut columns {
                columns.push(match content {
                    Content::Absent => new_null_array(&known.ty().arrow(), rows),
                    Content::Cells(cells) => cells.finish(rows),
                    Content::Constant(cells) => repeat(&cells.finish(1), rows)?,
                    Content::Array(column) => column,
                });
            }
        }
        Ok(Parsed { batch: columns.map(|columns| Batch { columns, rows }), ..self.parsed })
    }

    fn slot(&mut self, name: &str, typing: Typing) -> Option<(Slot, Typing)> {
        let Selection { schema, columns, learns_names } = self.selection;
        if let Some(index) = schema.find(name) {
            return Some((Slot(columns.binary_search(&index).ok()?), schema.columns()[index].typing.clone()));
        }
        if !learns_names || self.failure.is_some() {
            return None;
        }
        let index = self.found.learn(&Known { name: name.into(), typing });
        self.failure = limits::check_columns(schema.columns().len() + index + 1).err();
        self.contents.resize_with(columns.len() + self.found.columns().len(), || Content::Absent);
        Some((Slot(columns.len() + index), self.found.columns()[index].typing.clone()))
    }
}

/// A line without the carriage returns at its end. Python on Windows is apt to write two.
#[inline(always)]
pub(super) fn without_returns(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r'] = line {
        line = rest;
    }
    line
}

fn repeat(cell: &ArrayRef, rows: usize) -> Result<ArrayRef> {
    let zeros = UInt32Array::from(vec![0; rows]);
    if *cell.data_type() == Type::String.arrow() && cell.is_valid(0) {
        Ok(batch::coded(zeros, batch::compact(cell)))
    } else {
        batch::take(cell, &zeros)
    }
}

fn other_type(column: &str) -> Error {
    Error::input(format!("its column {column} has another type than in the other files."))
}
