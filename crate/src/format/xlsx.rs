//! Excel workbooks. A sheet is spelled out as CSV, so that titles, headers and types follow the same rules.

use std::fmt::Write;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, XlsxError};

use super::cells::Mark;
use super::csv::Csv;
use super::{Columns, Delimiter, Format, Layout, Options, Parser};
use crate::error::{Error, Result, suggestion};
use crate::input::{Cutter, Document, Head, limits};

const SHEET_ROWS: usize = 1 << 20;

type Workbook<'a> = calamine::Xlsx<Cursor<&'a [u8]>>;

pub struct Xlsx;

impl Format for Xlsx {
    fn name(&self) -> &'static str {
        "xlsx"
    }

    fn columns(&self) -> Columns {
        Columns::PerFile
    }

    fn is_binary(&self) -> bool {
        true
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        head.bytes.starts_with(b"PK\x03\x04") && memchr::memmem::find(head.bytes, b"xl/").is_some()
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        let name = document.entry.name.clone();
        let (grid, read, unread) = read(document.read_whole()?, options.sheet.as_deref())
            .map_err(|error| Error::new(error.code, format!("Cannot read {name}: {error}")))?;
        document.replace(grid.into_csv()?);
        let options = Options {
            delimiter: Some(Delimiter::Character(',')),
            decimal: Some(Mark::Point),
            ..options.clone()
        };
        Ok(Arc::new(Sheet { csv: Csv.layout(document, &options)?, read, unread }))
    }
}

/// The named sheet or else the first with cells; the sheets that it continues on; the names of those, and of
/// the others with cells.
fn read(bytes: &[u8], wanted: Option<&str>) -> Result<(Grid, Vec<String>, Vec<String>)> {
    check_size(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut names: Vec<_> = sheets.into_iter().map(|sheet| sheet.name).collect();
    if let Some(wanted) = wanted {
        let Some(at) = names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase()) else {
            let near = suggestion(wanted, names.iter().map(String::as_str));
            return Err(Error::input(format!("it has no sheet {wanted}, only {}.{near}", names.join(", "))));
        };
        names = vec![names.swap_remove(at)];
    }
    let (mut grid, mut read, mut unread) = (Grid::default(), Vec::new(), Vec::new());
    for name in names {
        let mut first_row = Grid::default();
        first_row.add(&mut workbook, &name, 1)?;
        let continues = unread.is_empty()
            && grid.rows.len() % SHEET_ROWS == 0
            && grid.first_row() == first_row.first_row();
        match first_row.width {
            0 => {}
            _ if read.is_empty() || continues => {
                grid.add(&mut workbook, &name, usize::MAX)?;
                read.push(name);
            }
            _ => unread.push(name),
        }
    }
    Ok((grid, read, unread))
}

/// calamine holds shared text whole, and a zip's stated sizes may be false, so each part is measured first.
fn check_size(bytes: &[u8]) -> Result<()> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = limits::WHOLE_FILE as u64;
    for index in 0..zip.len() {
        let mut part = zip.by_index(index).map_err(damaged)?.take(room + 1);
        let size = io::copy(&mut part, &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

/// Rows of CSV that are not yet padded to one width.
#[derive(Default)]
struct Grid {
    text: String,
    /// Where each row ends, and its fields.
    rows: Vec<(usize, usize)>,
    width: usize,
}

impl Grid {
    /// Appends a sheet, as far as its first `most` rows with cells.
    fn add(&mut self, workbook: &mut Workbook, sheet: &str, mut most: usize) -> Result<()> {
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
            _ = spell(value, &mut self.text);
            (*end, *fields, self.width) = (self.text.len(), column + 1, self.width.max(column + 1));
            if self.text.len() > limits::WHOLE_FILE {
                return Err(too_large());
            }
        }
        Ok(())
    }

    fn first_row(&self) -> &str {
        &self.text[..self.rows.iter().find(|(_, fields)| *fields > 0).map_or(0, |(end, _)| *end)]
    }

    /// Blank rows stay, so that lines are numbered like rows.
    fn into_csv(self) -> Result<String> {
        let padding = |fields: usize| if fields == 0 { 0 } else { self.width - fields };
        let length = self
            .rows
            .iter()
            .fold(self.text.len(), |length, (_, fields)| length.saturating_add(padding(*fields) + 1));
        if length > limits::WHOLE_FILE {
            return Err(too_large());
        }
        let (mut csv, mut start) = (String::with_capacity(length), 0);
        for &(end, fields) in &self.rows {
            csv.push_str(&self.text[start..end]);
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

fn damaged<E: std::fmt::Display>(error: E) -> Error {
    Error::input(format!("it is not a sound workbook: {error}."))
}

fn too_large() -> Error {
    Error::input(format!(
        "the workbook unpacks to over the limit of {} MB. Save it as CSV.",
        limits::WHOLE_FILE >> 20
    ))
}

struct Sheet {
    csv: Arc<dyn Layout>,
    read: Vec<String>,
    unread: Vec<String>,
}

impl Layout for Sheet {
    fn decisions(&self) -> Vec<(&'static str, String)> {
        let decisions = self.csv.decisions().into_iter().filter(|(key, _)| *key != "delimiter");
        [("sheet", self.read.join(", "))].into_iter().chain(decisions).collect()
    }

    fn warning(&self) -> Option<String> {
        let unread = self.unread.join(", ");
        (!unread.is_empty())
            .then(|| format!("these sheets were not read: {unread}. The reading option sheet chooses one"))
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        self.csv.cutter()
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        self.csv.clone().parser()
    }
}
