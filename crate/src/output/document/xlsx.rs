//! An Excel workbook. Cells are typed, so text never runs as a formula.

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{Document, Pipe};
use crate::batch::{Batch, Cell, Cells, Field, MICROS_PER_DAY, Type};
use crate::error::{Error, Result};

const SHEET_ROWS: u32 = 1 << 20;
const SHEET_COLUMNS: usize = 1 << 14;
/// Excel keeps 15 digits of a number.
const LONG_NUMBER: u64 = 10_u64.pow(15);
/// Excel's number for 1970-01-01.
const EPOCH: f64 = 25_569.0;
/// From 1900-03-01, before which Excel's calendar is a day off, to the end of 9999.
const SERIAL_DATES: std::ops::Range<f64> = 61.0..2_958_466.0;

struct Sheets {
    workbook: Workbook,
    fields: Vec<Field>,
    /// The next row of the last sheet.
    row: u32,
}

pub fn open(fields: &[Field], pipe: Pipe) -> Result<Box<dyn Document>> {
    if fields.len() > SHEET_COLUMNS {
        return Err(Error::output(format!("A sheet has {SHEET_COLUMNS} columns, not {}.", fields.len())));
    }
    let mut sheets = Sheets { workbook: Workbook::new(), fields: fields.to_vec(), row: 0 };
    // The default level takes half of the time, for a file that is a tenth smaller.
    sheets.workbook.set_zip_compression_level(2);
    sheets.workbook.save_to_writer_start(pipe).map_err(failed)?;
    sheets.add_sheet().map_err(failed)?;
    Ok(Box::new(sheets))
}

impl Sheets {
    fn add_sheet(&mut self) -> Result<(), XlsxError> {
        let sheet = self.workbook.add_worksheet_with_streaming()?;
        sheet.set_freeze_panes(1, 0)?;
        for (column, field) in (0..).zip(&self.fields) {
            let (width, pattern) = match field.ty {
                Type::Date => (12, "yyyy-mm-dd"),
                Type::Timestamp => (20, "yyyy-mm-dd hh:mm:ss"),
                Type::Bigint => (16, "0"),
                _ => (20, "General"),
            };
            sheet.set_column_width(column, width)?;
            sheet.set_column_format(column, &Format::new().set_num_format(pattern))?;
        }
        for (column, field) in (0..).zip(&self.fields) {
            sheet.write_string_with_format(0, column, &field.name, &Format::new().set_bold())?;
        }
        self.row = 1;
        Ok(())
    }
}

impl Document for Sheets {
    fn add(&mut self, batch: &Batch) -> Result<()> {
        let columns: Vec<_> = batch.columns.iter().map(Cells::of).collect();
        let mut buffer = Vec::new();
        for row in 0..batch.rows {
            if self.row == SHEET_ROWS {
                self.add_sheet().map_err(failed)?;
            }
            let sheet = self.workbook.worksheets_mut().last_mut().expect("a sheet is added on opening");
            for ((column, cells), field) in (0..).zip(&columns).zip(&self.fields) {
                write(sheet, self.row, column, cells.get(row), &mut buffer).map_err(|error| {
                    let (name, row) = (&field.name, self.row + 1);
                    Error::output(format!(
                        "Row {row} of {name} does not fit in xlsx; write csv instead. {error}"
                    ))
                })?;
            }
            self.row += 1;
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.workbook.save_to_writer_finish().map_err(failed)
    }
}

/// A value that Excel would change is written as text.
fn write(
    sheet: &mut Worksheet,
    row: u32,
    column: u16,
    cell: Cell,
    buffer: &mut Vec<u8>,
) -> Result<(), XlsxError> {
    let serial = |days: f64| Some(EPOCH + days).filter(|serial| SERIAL_DATES.contains(serial));
    let number = match cell {
        Cell::Null => return Ok(()),
        Cell::Boolean(value) => return sheet.write_boolean(row, column, value).map(drop),
        Cell::Bigint(value) => (value.unsigned_abs() < LONG_NUMBER).then_some(value as f64),
        Cell::Double(value) => value.is_finite().then_some(value),
        Cell::Date(days) => serial(days.into()),
        Cell::Timestamp(micros) => serial(micros as f64 / MICROS_PER_DAY as f64),
        Cell::Text(_) | Cell::Array(..) => None,
    };
    match number {
        Some(number) => sheet.write_number(row, column, number).map(drop),
        None => sheet.write_string(row, column, cell.spelled(Cell::write, buffer)).map(drop),
    }
}

fn failed(error: XlsxError) -> Error {
    Error::output(format!("The workbook cannot be written: {error}"))
}
