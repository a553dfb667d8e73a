//! Rows as JSON arrays, which JavaScript parses faster than it could be handed values one by one.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::batch::{Batch, Cell, Cells};

const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub struct Json<'a>(pub &'a [Batch]);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns: Vec<Vec<_>> =
            self.0.iter().map(|batch| batch.columns.iter().map(Cells::of).collect()).collect();
        let batches = columns.iter().zip(self.0);
        serializer
            .collect_seq(batches.flat_map(|(columns, batch)| (0..batch.rows).map(|row| Row(columns, row))))
    }
}

struct Row<'a>(&'a [Cells<'a>], usize);

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cells| At(cells, self.1)))
    }
}

struct At<'a>(&'a Cells<'a>, usize);

impl Serialize for At<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.get(self.1) {
            Cell::Null => serializer.serialize_none(),
            Cell::Boolean(value) => serializer.serialize_bool(value),
            Cell::Bigint(value) if value.unsigned_abs() <= MAX_SAFE_INTEGER => {
                serializer.serialize_i64(value)
            }
            Cell::Double(value) if value.is_finite() => serializer.serialize_f64(value),
            Cell::Text(text) => serializer.serialize_str(text),
            Cell::Array(elements, rows) => serializer.collect_seq(rows.map(|row| At(elements, row))),
            cell @ (Cell::Date(_) | Cell::Timestamp(_)) => {
                serializer.serialize_str(cell.spelled(Cell::write, &mut Vec::with_capacity(32)))
            }
            // JSON has no such numbers, so they go as text under the name of their JavaScript type.
            cell @ (Cell::Bigint(_) | Cell::Double(_)) => {
                let ty = if matches!(cell, Cell::Bigint(_)) { "bigint" } else { "number" };
                let mut object = serializer.serialize_map(Some(1))?;
                object.serialize_entry(ty, cell.spelled(Cell::write, &mut Vec::new()))?;
                object.end()
            }
        }
    }
}
