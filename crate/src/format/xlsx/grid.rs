//! A sheet's cells as CSV.

use std::fmt::Write;

use calamine::{DataRef, ExcelDateTime, XlsxError};

use super::workbook::{Workbook, damaged, too_large};
use crate::error::Result;
use crate::input::limits;
use crate::job::Job;

const SHEET_ROWS: usize = 1 << 20;

/// More than the bytes of a cell, which Excel holds to 32,767 characters, and of the commas before it.
const CELL: usize = 128 << 10;

/// The rows by which a sheet is judged.
pub const TOP: usize = 10;

/// Rows of CSV that are not yet padded to one width.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each row ends, and its fields.
    rows: Vec<(usize, usize)>,
    width: usize,
    /// The empty columns on the left.
    margin: Option<usize>,
}

impl Grid {
    /// Appends a sheet, as far as its first `most` rows with cells.
    pub fn add(&mut self, workbook: &mut Workbook, sheet: &str, mut most: usize, job: &Job) -> Result<()> {
        let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
        let base = self.rows.len();
        while let Some(cell) = cells.next_cell().map_err(damaged::<XlsxError>)? {
            let (row, column) = cell.get_position();
            let (row, column, value) = (row as usize, column as usize, cell.get_value());
            if matches!(value, DataRef::Empty) {
                continue;
            }
            limits::check_columns(column.saturating_add(1))?;
            if row < SHEET_ROWS && self.rows.len() <= base + row {
                let Some(left) = most.checked_sub(1) else { break };
                most = left;
                self.rows.resize(base + row + 1, (self.text.len(), 0));
            }
            let is_last_row = row < SHEET_ROWS && self.rows.len() == base + row + 1;
            let Some((end, fields)) =
                self.rows.last_mut().filter(|(_, fields)| is_last_row && *fields <= column)
            else {
                return Err(damaged(format_args!("the cells of {sheet} are out of order")));
            };
            self.text.extend(std::iter::repeat_n(',', column + 1 - (*fields).max(1)));
            self.margin = Some(column.min(self.margin.unwrap_or(column)));
            _ = spell(value, &mut self.text);
            (*end, *fields, self.width) = (self.text.len(), column + 1, self.width.max(column + 1));
            self.make_room(job)?;
        }
        Ok(())
    }

    /// Grows the text ahead of the next cell, within the limit and the job's memory.
    fn make_room(&mut self, job: &Job) -> Result<()> {
        let length = self.text.len();
        if self.text.capacity() - length < CELL {
            let step = limits::WHOLE_FILE.checked_sub(length).ok_or_else(too_large)?.min(length) + 2 * CELL;
            job.reserve(length + step)?;
            self.text.reserve_exact(step);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.width == 0
    }

    /// How much the top of a sheet is like a cover: one row most, and then a few cells in one column.
    pub fn likeness_to_cover(&self) -> u8 {
        let rows = self.rows.iter().filter(|(_, fields)| *fields > 0).count();
        u8::from(rows == 1) + u8::from(rows == 1 || rows < TOP && self.margin == self.width.checked_sub(1))
    }

    /// Whether this ends with a full sheet, and the other has the same header.
    pub fn continues_on(&self, next: &Self) -> bool {
        self.rows.len().is_multiple_of(SHEET_ROWS) && self.first_row() == next.first_row()
    }

    fn first_row(&self) -> &str {
        &self.text[..self.rows.iter().find(|(_, fields)| *fields > 0).map_or(0, |(end, _)| *end)]
    }

    /// The lines of the CSV that go on with a row, because a cell holds a line break.
    pub fn inner_lines(&self) -> Vec<u64> {
        let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).enumerate();
        breaks
            .map(|(count, at)| (self.rows.partition_point(|(end, _)| *end <= at) + count + 2) as u64)
            .collect()
    }

    /// Blank rows stay, so that lines are numbered like rows.
    pub fn into_csv(self, job: &Job) -> Result<String> {
        let padding = |fields: usize| if fields == 0 { 0 } else { self.width - fields };
        let length = self
            .rows
            .iter()
            .fold(self.text.len(), |length, (_, fields)| length.saturating_add(padding(*fields) + 1));
        if length > limits::WHOLE_FILE {
            return Err(too_large());
        }
        job.reserve(length)?;
        let (mut csv, mut start) = (String::with_capacity(length), 0);
        for &(end, fields) in &self.rows {
            csv.push_str(&self.text[end.min(start + self.margin.unwrap_or(0))..end]);
            csv.extend(std::iter::repeat_n(',', padding(fields)).chain(['\n']));
            start = end;
        }
        Ok(csv)
    }
}

fn spell(value: &DataRef, out: &mut String) -> std::fmt::Result {
    let text = match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.as_str(),
        DataRef::SharedString(text) => text,
        DataRef::Int(number) => return write!(out, "{number}"),
        DataRef::Float(number) if number.abs() < 1e15 => return write!(out, "{number}"),
        // Sixteen digits in a row would be taken for an id.
        DataRef::Float(number) => return write!(out, "{number:e}"),
        DataRef::Bool(flag) => return write!(out, "{flag}"),
        DataRef::DateTime(time) => return spell_time(time, out),
        // #N/A, #DIV/0! and the like are a formula's way of having no value.
        DataRef::Error(_) | DataRef::Empty => return Ok(()),
    };
    out.push('"');
    for piece in text.split_inclusive('"') {
        out.push_str(piece);
        out.extend(piece.ends_with('"').then_some('"'));
    }
    out.write_char('"')
}

fn spell_time(time: &ExcelDateTime, out: &mut String) -> std::fmt::Result {
    let serial = time.as_f64();
    if !(0.0..2_958_466.0).contains(&serial) {
        return write!(out, "{serial}");
    } else if time.is_duration() || serial < 1.0 {
        let seconds = (serial * 86_400.0).round() as u64;
        return write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => Ok(()),
        (.., 0) => write!(out, " {hour:02}:{minute:02}:{second:02}"),
        _ => write!(out, " {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
