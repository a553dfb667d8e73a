//! Aligned text for a terminal.

use std::io::Write;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{CellAlignment, Table};

use super::{Document, Pipe};
use crate::batch::{Batch, Cell, Cells, Field, Type};
use crate::error::Result;
use crate::output::tree::failed;

/// Columns are as wide as their widest cell, so a long result is laid out a page at a time.
const PAGE_ROWS: usize = 1000;

struct Pages {
    fields: Vec<Field>,
    rows: Vec<Vec<String>>,
    pipe: Pipe,
}

pub fn open(fields: &[Field], pipe: Pipe) -> Result<Box<dyn Document>> {
    Ok(Box::new(Pages { fields: fields.to_vec(), rows: Vec::new(), pipe }))
}

/// Text that cannot move a terminal's cursor or send it commands.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() { printable.extend(letter.escape_debug()) } else { printable.push(letter) }
    }
    printable
}

impl Document for Pages {
    fn add(&mut self, batch: &Batch) -> Result<()> {
        let columns: Vec<_> = batch.columns.iter().map(Cells::of).collect();
        let mut buffer = Vec::new();
        for row in 0..batch.rows {
            if self.rows.len() == PAGE_ROWS {
                self.end()?;
            }
            let show = |cells: &Cells| match cells.get(row) {
                Cell::Null => "NULL".into(),
                cell => printable(cell.spelled(Cell::show, &mut buffer)),
            };
            self.rows.push(columns.iter().map(show).collect());
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let mut table = Table::new();
        table.load_style(UTF8_FULL_CONDENSED);
        table.set_header(self.fields.iter().map(|field| printable(&field.name)));
        table.add_rows(self.rows.drain(..));
        for (column, field) in table.column_iter_mut().zip(&self.fields) {
            if matches!(field.ty, Type::Bigint | Type::Double) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(self.pipe, "{table}").map_err(failed)
    }
}
