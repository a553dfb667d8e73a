//! A last row that is not data.

use super::Sheet;
use super::dialect::{Ending, unquote};
use crate::format::Rows;
use crate::format::cells::is_missing;

const TOTALS: [&str; 9] =
    ["Total", "TOTAL", "Totals", "Grand Total", "Grand total", "合计", "总计", "合計", "總計"];

/// Deals with a file's last row, at `start`, if it is a footer, and gives its end. A spreadsheet's totals
/// would double every sum; they are rejected and not dropped, so that the user sees the row.
pub fn read(rows: &mut Rows, start: usize, sheet: &Sheet) -> Option<usize> {
    let (text, mut fields, mut scratch) = (rows.chunk.text(), Vec::new(), String::new());
    let split = sheet.dialect.split(text.as_bytes(), start, &mut fields);
    let cells = fields.into_iter().map(|field| unquote(&text[field], &mut scratch).trim().to_owned());
    let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
    if split.ending != Ending::Sound {
        return None;
    } else if cells == ["```"] {
        rows.note("Closing Markdown fences passed over");
    } else if is_totals(&cells) && !sheet.keeps_totals {
        rows.reject(start..split.next, "It is a last row of totals, which would count the others twice. The reading option totals=keep reads it.");
    } else {
        return None;
    }
    Some(split.next)
}

/// Whether these cells are a label such as `Total`, and then only figures.
pub fn is_totals(cells: &[String]) -> bool {
    let mut cells = cells.iter().filter(|cell| !is_missing(cell)).peekable();
    cells.next().is_some_and(|label| TOTALS.contains(&label.trim_end_matches([':', '：'])))
        && cells.peek().is_some()
        && cells.all(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic))
}
