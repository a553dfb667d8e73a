//! Text as Hive's `LazySimpleSerDe` reads it, and the DDL that tells it how.

use super::{Lines, write_escaped, write_rows};
use crate::batch::{Batch, Cell, Field, Type};
use crate::error::{Error, Result};

/// Hive parts an array's elements with byte 2, those of an array within it with byte 3, and so on to 8.
const ARRAY_DELIMITERS: std::ops::RangeInclusive<u8> = 2..=8;

pub struct Hive {
    fields: Vec<Field>,
}

impl Hive {
    pub fn new(fields: &[Field]) -> Self {
        Self { fields: fields.to_vec() }
    }
}

impl Lines for Hive {
    fn encode(&self, batch: &Batch, out: &mut Vec<u8>) -> Result<()> {
        write_rows(batch, out, b'|', |out, column, cell| {
            write_value(out, cell, *ARRAY_DELIMITERS.start()).map_err(|what| {
                let name = &self.fields[column].name;
                Error::output(format!(
                    "The column {name} holds {what}, which Hive's text cannot store. Join the array with \
                     concat_ws, or write jsonl or arrow."
                ))
            })
        })
    }
}

#[inline]
fn write_value(out: &mut Vec<u8>, cell: Cell, delimiter: u8) -> Result<(), &'static str> {
    match cell {
        Cell::Null => out.extend_from_slice(b"\\N"),
        Cell::Text(text) => write_escaped(out, text.as_bytes(), |byte| {
            (byte == b'|')
                | (byte == b'\\')
                | (byte == b'\n')
                | (byte == b'\r')
                | ARRAY_DELIMITERS.contains(&byte)
        }),
        Cell::Array(..) if !ARRAY_DELIMITERS.contains(&delimiter) => return Err("arrays nested eight deep"),
        Cell::Array(elements, rows) => {
            let start = out.len();
            for row in rows.clone() {
                if row > rows.start {
                    out.push(delimiter);
                }
                write_value(out, elements.get(row), delimiter + 1)?;
            }
            // These would be read back as an empty array and as NULL.
            if rows.len() == 1 && matches!(&out[start..], b"" | b"\\N") {
                return Err("an array whose only element is empty or NULL");
            }
        }
        _ => cell.write(out),
    }
    Ok(())
}

/// The statements that make a table of the files at `location`.
pub fn ddl(table: &str, location: &str, fields: &[Field], partitions: &[Field]) -> String {
    let columns = |fields: &[Field]| {
        let column =
            |field: &Field| format!("  `{}` {}", field.name.replace('`', "``"), type_name(&field.ty));
        fields.iter().map(column).collect::<Vec<_>>().join(",\n")
    };
    // The metastore takes nothing else in a table's name.
    let table = table.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let table = if table.bytes().all(|byte| byte == b'_') { "result" } else { &table };
    let location = location.replace('\\', r"\\").replace('\'', r"\'");
    let (partitioned, repair) = match partitions {
        [] => Default::default(),
        _ => (
            format!("PARTITIONED BY (\n{}\n)\n", columns(partitions)),
            format!("MSCK REPAIR TABLE `{table}`;\n"),
        ),
    };
    format!(
        r"CREATE EXTERNAL TABLE `{table}` (
{}
)
{partitioned}ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
WITH SERDEPROPERTIES (
  'field.delim' = '|',
  'escape.delim' = '\\',
  'serialization.escape.crlf' = 'true'
)
STORED AS TEXTFILE
LOCATION '{location}';
{repair}",
        columns(fields)
    )
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Null => Type::String.to_string(),
        Type::Array(element) => format!("ARRAY<{}>", type_name(element)),
        _ => ty.to_string(),
    }
}
