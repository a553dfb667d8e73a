//! Excel workbooks. A sheet is spelled out as CSV, so that titles, headers and types follow the same rules.

mod grid;

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{Reader, SheetType, SheetVisible};

use super::cells::Mark;
use super::csv::Csv;
use super::{Columns, Delimiter, Format, Layout, Options, Parser, Rows};
use crate::error::{Error, Result, suggestion};
use crate::input::{Cutter, Document, Head, in_file, limits};
use crate::job::Job;
use grid::Grid;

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
        let (name, job) = (document.entry.name.clone(), document.job());
        let failed = |error| in_file(&name, error);
        let (grid, read, unread) =
            read(document.read_whole()?, options.sheet.as_deref(), &job).map_err(failed)?;
        let inner_lines = grid.inner_lines();
        document.replace(grid.into_csv(&job).map_err(failed)?);
        let options = Options {
            delimiter: Some(Delimiter::Character(',')),
            decimal: Some(Mark::Point),
            ..options.clone()
        };
        Ok(Arc::new(Sheet { csv: Csv.layout(document, &options)?, inner_lines, read, unread }))
    }
}

/// The named sheet or else the first with a table; the sheets that it continues on; the names of those, and of
/// the others with cells.
fn read(bytes: &[u8], wanted: Option<&str>, job: &Job) -> Result<(Grid, Vec<String>, Vec<String>)> {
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
    let mut tops = Vec::new();
    for name in names {
        let mut top = Grid::default();
        top.add(&mut workbook, &name, grid::TOP, job)?;
        tops.extend((!top.is_empty()).then_some((name, top)));
    }
    let first = (0..tops.len()).min_by_key(|&index| tops[index].1.likeness_to_cover()).unwrap_or(0);
    let (mut grid, mut read, mut unread) = (Grid::default(), Vec::new(), Vec::new());
    for (index, (name, top)) in tops.into_iter().enumerate() {
        let is_next = index == first + read.len();
        if is_next && (read.is_empty() || grid.continues_on(&top)) {
            grid.add(&mut workbook, &name, usize::MAX, job)?;
            read.push(name);
        } else {
            unread.push(name);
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
    inner_lines: Vec<u64>,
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
        Box::new(SheetParser { csv: self.csv.clone().parser(), sheet: self })
    }
}

struct SheetParser {
    csv: Box<dyn Parser>,
    sheet: Arc<Sheet>,
}

impl Parser for SheetParser {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        self.csv.parse(rows)?;
        rows.renumber(&mut |line| {
            line - self.sheet.inner_lines.partition_point(|&inner| inner <= line) as u64
        });
        Ok(())
    }
}
