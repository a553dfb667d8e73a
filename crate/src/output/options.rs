use std::io::{self, Write};
use std::str::FromStr;

use serde::Deserialize;

use crate::error::{Error, Result};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub format: Format,
    pub compress: Option<Compression>,
    /// `csv` for programs: no BOM, no `'` before formulas, and every digit of a double.
    pub exact: bool,
    /// The columns whose values name folders, outermost first.
    pub partition_by: Vec<String>,
    /// The table's name in Hive's DDL.
    pub table: String,
    /// Where the DDL says that the files are.
    pub location: String,
}

impl Options {
    /// How the name of a stream with these options should end.
    pub fn extension(&self) -> String {
        if self.partition_by.is_empty() { self.part_extension() } else { "zip".into() }
    }

    pub(super) fn part_extension(&self) -> String {
        let format = match self.format {
            Format::Hive | Format::Table => "txt",
            format => format.name(),
        };
        self.compress.map_or(format.into(), |compress| format!("{format}.{}", compress.name()))
    }

    pub(super) fn table_name(&self) -> &str {
        if self.table.is_empty() { "result" } else { &self.table }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Format {
    Table,
    Tsv,
    #[default]
    Csv,
    Jsonl,
    Hive,
    Xlsx,
    Arrow,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Table, Self::Tsv, Self::Csv, Self::Jsonl, Self::Hive, Self::Xlsx, Self::Arrow];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::Tsv => "tsv",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
            Self::Hive => "hive",
            Self::Xlsx => "xlsx",
            Self::Arrow => "arrow",
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::usage(format!("There is no output format {name}. The formats are {names}."))
        })
    }
}

impl TryFrom<String> for Format {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Compression {
    Gzip,
    Bzip2,
}

impl Compression {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gz",
            Self::Bzip2 => "bz2",
        }
    }

    /// One whole member. Members that follow one another are one file to gzip, bzip2, Hadoop and Spark, so
    /// threads compress batches independently.
    pub(super) fn member(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let member = Vec::with_capacity(bytes.len() / 4);
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(member, flate2::Compression::new(3));
                encoder.write_all(bytes)?;
                encoder.finish()
            }
            Self::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(member, bzip2::Compression::best());
                encoder.write_all(bytes)?;
                encoder.finish()
            }
        }
    }
}

impl FromStr for Compression {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "gz" | "gzip" => Ok(Self::Gzip),
            "bz2" | "bzip2" => Ok(Self::Bzip2),
            _ => Err(Error::usage(format!("Output can be compressed as gz or bz2, not as {name}."))),
        }
    }
}

impl TryFrom<String> for Compression {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}
