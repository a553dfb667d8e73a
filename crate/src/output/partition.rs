//! Hive's layout: rows go to a folder `column=value`, and lose that column.

use std::fmt::Write;

use arrow_array::UInt32Array;
use hashbrown::HashMap;

use crate::batch::{Batch, Cell, Cells, Field, Type};
use crate::error::{Error, Result, suggestion};

/// Hive's folder for NULL and for empty text.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

pub struct Partitioning {
    /// Each key's column, and the `name=` that its folders start with.
    keys: Vec<(usize, String)>,
    kept: Vec<usize>,
}

impl Partitioning {
    pub fn new(names: &[String], fields: &[Field]) -> Result<Self> {
        let mut keys = Vec::new();
        for name in names {
            let same = |field: &Field| field.name.to_lowercase() == name.to_lowercase();
            let column = fields.iter().position(same).ok_or_else(|| {
                let near = suggestion(name, fields.iter().map(|field| field.name.as_str()));
                Error::usage(format!("The result has no column {name} to partition by.{near}"))
            })?;
            if matches!(fields[column].ty, Type::Array(_)) {
                return Err(Error::usage(format!(
                    "The column {name} is an array, and cannot name a folder."
                )));
            }
            if keys.iter().all(|(known, _)| *known != column) {
                let mut prefix = String::new();
                escape(&fields[column].name, &mut prefix);
                keys.push((column, prefix + "="));
            }
        }
        let is_kept = |column: &usize| keys.iter().all(|(key, _)| key != column);
        let kept: Vec<_> = (0..fields.len()).filter(is_kept).collect();
        if kept.is_empty() && !keys.is_empty() {
            return Err(Error::usage(
                "Partitioning by every column would leave nothing to put in the files.",
            ));
        }
        Ok(Self { keys, kept })
    }

    pub fn key_fields(&self, fields: &[Field]) -> Vec<Field> {
        self.keys.iter().map(|(column, _)| fields[*column].clone()).collect()
    }

    pub fn kept_fields(&self, fields: &[Field]) -> Vec<Field> {
        self.kept.iter().map(|&column| fields[column].clone()).collect()
    }

    /// The batch's rows by folder. A folder's path ends in `/`, unless it is the root.
    pub fn split(&self, batch: Batch) -> Result<Vec<(String, Batch)>> {
        if self.keys.is_empty() {
            return Ok(vec![(String::new(), batch)]);
        }
        let keys: Vec<_> =
            self.keys.iter().map(|(column, prefix)| (Cells::of(&batch.columns[*column]), prefix)).collect();
        let mut folders = HashMap::<String, Vec<u32>>::new();
        let (mut folder, mut buffer) = (String::new(), Vec::new());
        for row in 0..batch.rows {
            folder.clear();
            for (cells, prefix) in &keys {
                folder.push_str(prefix);
                match cells.get(row).spelled(Cell::write, &mut buffer) {
                    "" => folder.push_str(NO_VALUE),
                    value => escape(value, &mut folder),
                }
                folder.push('/');
            }
            folders.entry_ref(&folder).or_default().push(row as u32);
        }
        let columns = self.kept.iter().map(|&column| batch.columns[column].clone()).collect();
        let kept = Batch { columns, rows: batch.rows };
        folders.into_iter().map(|(folder, rows)| Ok((folder, kept.take(&UInt32Array::from(rows))?))).collect()
    }
}

/// Escapes as Hive does, and also what it escapes only on Windows: a zip may be opened anywhere.
pub fn escape(text: &str, out: &mut String) {
    for (at, letter) in text.char_indices() {
        let special = letter.is_ascii_control() || r##""#%'*/:=?\{[]^"##.contains(letter);
        // Windows drops a name's last dots and spaces.
        let on_windows =
            matches!(letter, '<' | '>' | '|') || matches!(letter, '.' | ' ') && at + 1 == text.len();
        if special || on_windows {
            _ = write!(out, "%{:02X}", letter as u8);
        } else {
            out.push(letter);
        }
    }
}
