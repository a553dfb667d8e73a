//! Reading options: what a user or a recipe decides in place of a guess.

use encoding_rs::Encoding;

use super::cells::{Mark, Order};
use super::{FORMATS, Format};
use crate::error::{Error, Result, suggestion};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delimiter {
    Character(char),
    /// Runs of spaces and tabs.
    Whitespace,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    pub format: Option<&'static str>,
    pub encoding: Option<&'static Encoding>,
    pub delimiter: Option<Delimiter>,
    pub header: Option<bool>,
    pub columns: Option<Vec<String>>,
    /// `types=text`.
    pub is_all_text: Option<bool>,
    /// `overflow=last`.
    pub keeps_overflow: Option<bool>,
    /// `totals=keep`.
    pub keeps_totals: Option<bool>,
    pub decimal: Option<Mark>,
    pub dates: Option<Order>,
    pub log_format: Option<String>,
    pub row: Option<String>,
    pub sheet: Option<String>,
    /// A Hive table's `CREATE TABLE` statement.
    pub ddl: Option<String>,
}

impl Options {
    pub const KEYS: [&str; 14] = [
        "format",
        "encoding",
        "delimiter",
        "header",
        "columns",
        "types",
        "overflow",
        "totals",
        "decimal",
        "dates",
        "log_format",
        "row",
        "sheet",
        "ddl",
    ];

    /// Of two values for one key, the later holds.
    pub fn parse(pairs: &[(String, String)]) -> Result<Self> {
        let mut options = Self::default();
        for (key, value) in pairs {
            options.set(key, value)?;
        }
        Ok(options)
    }

    /// These options, and those of `fallback` where these are silent.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            format: self.format.or(fallback.format),
            encoding: self.encoding.or(fallback.encoding),
            delimiter: self.delimiter.or(fallback.delimiter),
            header: self.header.or(fallback.header),
            columns: self.columns.or(fallback.columns),
            is_all_text: self.is_all_text.or(fallback.is_all_text),
            keeps_overflow: self.keeps_overflow.or(fallback.keeps_overflow),
            keeps_totals: self.keeps_totals.or(fallback.keeps_totals),
            decimal: self.decimal.or(fallback.decimal),
            dates: self.dates.or(fallback.dates),
            log_format: self.log_format.or(fallback.log_format),
            row: self.row.or(fallback.row),
            sheet: self.sheet.or(fallback.sheet),
            ddl: self.ddl.or(fallback.ddl),
        }
    }

    /// The format that is named, or implied by an option of its own.
    pub fn named_format(&self) -> Option<&'static dyn Format> {
        let implied = [
            (self.log_format.is_some(), "access"),
            (self.row.is_some(), "xml"),
            (self.sheet.is_some(), "xlsx"),
            (self.ddl.is_some(), "hive"),
            (self.delimiter.is_some(), "csv"),
        ];
        let name = self.format.or(implied.iter().find(|(is_set, _)| *is_set).map(|(_, name)| *name))?;
        FORMATS.iter().copied().find(|format| format.name() == name)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let choose = |choices: &[&str]| {
            choices
                .iter()
                .position(|choice| choice.eq_ignore_ascii_case(value))
                .ok_or_else(|| wrong(key, &format!("one of {}", choices.join(", ")), value))
        };
        match key {
            "format" => {
                let names: Vec<_> = FORMATS.iter().map(|format| format.name()).collect();
                self.format = Some(names[choose(&names)?]);
            }
            "encoding" => {
                let encoding = Encoding::for_label_no_replacement(value.as_bytes());
                self.encoding =
                    Some(encoding.ok_or_else(|| wrong(key, "a label such as utf-8, gbk or big5", value))?);
            }
            "delimiter" => {
                let expected = "tab, whitespace, or one character that is not a quote or a line end";
                self.delimiter = Some(delimiter(value).ok_or_else(|| wrong(key, expected, value))?);
            }
            "header" => self.header = Some(choose(&["true", "false"])? == 0),
            "columns" => {
                self.columns = Some(
                    column_names(value)
                        .ok_or_else(|| wrong(key, "distinct names with commas between them", value))?,
                )
            }
            "types" => self.is_all_text = Some(choose(&["text", "guess"])? == 0),
            "overflow" => self.keeps_overflow = Some(choose(&["reject", "last"])? == 1),
            "totals" => self.keeps_totals = Some(choose(&["reject", "keep"])? == 1),
            "decimal" => self.decimal = Some([Mark::Point, Mark::Comma][choose(&["point", "comma"])?]),
            "dates" => self.dates = Some(Order::ALL[choose(&["ymd", "dmy", "mdy"])?]),
            "log_format" | "row" | "sheet" | "ddl" if value.is_empty() => {
                return Err(wrong(key, "some text", value));
            }
            "log_format" => self.log_format = Some(value.into()),
            "ddl" => self.ddl = Some(value.into()),
            "row" => self.row = Some(value.into()),
            "sheet" => self.sheet = Some(value.into()),
            _ => {
                let (near, keys) = (suggestion(key, Self::KEYS), Self::KEYS.join(", "));
                return Err(Error::usage(format!(
                    "There is no reading option {key}.{near} The options are {keys}."
                )));
            }
        }
        Ok(())
    }
}

fn wrong(key: &str, expected: &str, value: &str) -> Error {
    Error::usage(format!("The reading option {key} must be {expected}, not \"{value}\"."))
}

fn delimiter(value: &str) -> Option<Delimiter> {
    match value {
        "tab" | "\\t" => Some(Delimiter::Character('\t')),
        "whitespace" => Some(Delimiter::Whitespace),
        "\"" | "\n" | "\r" => None,
        _ => value.parse().ok().map(Delimiter::Character),
    }
}

fn column_names(value: &str) -> Option<Vec<String>> {
    let names: Vec<String> = value.split(',').map(|name| name.trim().into()).collect();
    let mut seen = hashbrown::HashSet::new();
    names.iter().all(|name| !name.is_empty() && seen.insert(name.to_lowercase())).then_some(names)
}
