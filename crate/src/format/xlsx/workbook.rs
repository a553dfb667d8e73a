//! Chooses a workbook's sheets, and spells them out as CSV.

use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible};

use super::grid::{self, Grid};
use crate::error::{Error, Result, suggestion};
use crate::input::limits;
use crate::job::Job;

pub type Workbook<'a> = calamine::Xlsx<Cursor<&'a [u8]>>;

/// Where in a workbook its CSV came from.
#[derive(Clone)]
pub struct Origin {
    /// See [`Grid::inner_lines`].
    pub inner_lines: Vec<u64>,
    pub read: Vec<String>,
    /// The other sheets with cells.
    pub unread: Vec<String>,
}

/// The named sheet or else the first with a table, and the sheets that it continues on.
pub fn to_csv(bytes: &[u8], wanted: Option<&str>, job: &Job) -> Result<(String, Origin)> {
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
    let origin = Origin { inner_lines: grid.inner_lines(), read, unread };
    Ok((grid.into_csv(job)?, origin))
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

pub fn damaged<E: std::fmt::Display>(error: E) -> Error {
    Error::input(format!("it is not a sound workbook: {error}."))
}

pub fn too_large() -> Error {
    Error::input(format!(
        "the workbook unpacks to over the limit of {} MB. Save it as CSV.",
        limits::WHOLE_FILE >> 20
    ))
}
