//! A last row that is not data.

use super::dialect::{Dialect, Ending, unquote};
use crate::format::Rows;

const TOTALS: [&str; 9] =
    ["Total", "TOTAL", "Totals", "Grand Total", "Grand total", "合计", "总计", "合計", "總計"];

/// Deals with a file's last row, at `start`, if it is a footer, and gives its end. A spreadsheet's totals
/// would double every sum; they are rejected and not dropped, so that the user sees the row.
pub fn read(rows: &mut Rows, start: usize, dialect: Dialect) -> Option<usize> {
    let (text, mut fields, mut scratch) = (rows.chunk.text(), Vec::new(), String::new());
    let split = dialect.split(text.as_bytes(), start, &mut fields);
    let cells = fields.into_iter().map(|field| unquote(&text[field], &mut scratch).trim().to_owned());
    let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
    let is_figure = |cell: &String| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
    match cells.split_first().filter(|_| split.ending == Ending::Sound)? {
        (fence, []) if fence == "```" => rows.note("Closing Markdown fences passed over"),
        (label, figures @ [_, ..])
            if TOTALS.contains(&label.trim_end_matches([':', '：'])) && figures.iter().all(is_figure) =>
        {
            rows.reject(start..split.next, "It is a last row of totals, which would count the others twice.");
        }
        _ => return None,
    }
    Some(split.next)
}
