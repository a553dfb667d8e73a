//! Delimited text: RFC 4180 with any delimiter, as people and spreadsheets write it.

mod dialect;
mod footer;
mod header;
mod index;
mod parser;
mod sample;

use std::borrow::Cow;
use std::sync::Arc;

use dialect::Dialect;
use hashbrown::HashSet;
use parser::CsvParser;
use sample::Sample;

use super::cells::Guess;
use super::{Columns, Delimiter, Format, Layout, Options, Parser};
use crate::error::Result;
use crate::input::{Cutter, Document, Head, in_file, limits};

pub struct Csv;

impl Format for Csv {
    fn name(&self) -> &'static str {
        "csv"
    }

    fn columns(&self) -> Columns {
        Columns::PerFile
    }

    fn recognises(&self, head: &Head, options: &Options) -> bool {
        let text = whole_lines(head);
        options.header.is_some()
            || options.columns.is_some()
            || declared(&text).is_some()
            || Sample::best(&text).is_some()
    }

    fn accepts(&self, _: &Head, _: &Options) -> bool {
        true
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        let sheet = Sheet::new(&whole_lines(&document.head()), options);
        limits::check_columns(sheet.names.len()).map_err(|error| in_file(&document.entry.name, error))?;
        Ok(Arc::new(sheet))
    }
}

fn whole_lines<'a>(head: &Head<'a>) -> Cow<'a, str> {
    let end =
        memchr::memrchr(b'\n', head.bytes).filter(|_| !head.is_whole).map_or(head.bytes.len(), |at| at + 1);
    let lines = &head.bytes[..end];
    simdutf8::basic::from_utf8(lines).map_or_else(|_| String::from_utf8_lossy(lines), Cow::Borrowed)
}

/// The delimiter of Excel's first line `sep=;`, and the text after that line.
fn declared(text: &str) -> Option<(Delimiter, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let mark = line.trim_end_matches('\r').trim_matches('"').strip_prefix("sep=")?.parse().ok()?;
    Some((Delimiter::Character(mark), rest))
}

/// The layout of a delimited file.
#[derive(Clone)]
struct Sheet {
    dialect: Dialect,
    names: Vec<String>,
    header: Option<String>,
    /// The header's rows and the titles, which are passed over if they come again.
    preamble: Vec<String>,
    /// What the report says of those besides the header.
    passed_over: Vec<(&'static str, String)>,
    /// The lines above the first row: titles, the header and blank ones.
    preamble_lines: u64,
    /// The types in the sample, which tell whether another file starts with a row.
    guesses: Vec<Guess>,
    /// Whether the user has said if files have a header.
    is_header_given: bool,
    keeps_overflow: bool,
    /// Whether a last row of totals is data, as it is if there are such rows among the others.
    keeps_totals: bool,
}

impl Sheet {
    fn new(text: &str, options: &Options) -> Self {
        let (declared, text) = declared(text).map_or((None, text), |(mark, rest)| (Some(mark), rest));
        let given = options.delimiter.or(declared).map(|delimiter| Sample::delimited(text, delimiter));
        let sample = given
            .or_else(|| Sample::best(text))
            .unwrap_or_else(|| Sample::delimited(text, Delimiter::Character(',')));
        let (titles, table) =
            sample.records.split_at(if options.header == Some(false) { 0 } else { sample.titles() });
        let header = table.first().filter(|_| options.header.unwrap_or_else(|| sample.has_header(table)));
        let width = table.first().map_or(1, |first| first.cells.len().max(sample.width()));
        let subheader = table
            .get(1)
            .filter(|_| options.header.is_none() && header.is_some() && sample.has_subheader(table));
        let names = options.columns.clone().or_else(|| Some(header::names(header?, subheader)));
        let preamble: Vec<_> = titles.iter().chain(header).chain(subheader).collect();
        let passed_over = [
            (!titles.is_empty()).then(|| ("title_rows_passed_over", titles.len().to_string())),
            subheader.map(|subheader| ("second_header_row", subheader.text.chars().take(80).collect())),
        ];
        Self {
            dialect: sample.dialect,
            names: distinct(names.unwrap_or_else(|| vec![String::new(); width])),
            header: header.map(|header| header.text.into()),
            preamble: preamble.iter().map(|record| record.text.into()).collect(),
            passed_over: passed_over.into_iter().flatten().collect(),
            preamble_lines: u64::from(declared.is_some()) + preamble.last().map_or(0, |last| last.line),
            guesses: sample.guesses(&table[usize::from(subheader.is_some())..]),
            is_header_given: options.header.is_some(),
            keeps_overflow: options.keeps_overflow == Some(true),
            keeps_totals: options.keeps_totals.unwrap_or_else(|| {
                table.iter().skip(1).rev().skip(1).any(|record| footer::is_totals(&record.cells))
            }),
        }
    }

    /// The first bytes of the records for which [`Self::may_skip`] may hold.
    fn suspect_starts(&self) -> [bool; 256] {
        let firsts = self.preamble.iter().filter_map(|line| line.bytes().next());
        let mut suspects = [false; 256];
        for byte in firsts.chain(0..=b'"').chain(self.dialect.byte()).chain([dialect::BOM[0]]) {
            suspects[usize::from(byte)] = true;
        }
        suspects
    }

    /// A quick test that a regular record, with its line end, might be blank or a repeat of the preamble.
    #[inline(always)]
    fn may_skip(&self, record: &[u8], delimiter: u8) -> bool {
        let starts_like =
            |line: &String| line.as_bytes().first() == record.first() && record.starts_with(line.as_bytes());
        self.preamble.iter().any(starts_like)
            || record.starts_with(dialect::BOM)
            || record.iter().all(|&byte| byte <= b'"' || byte == delimiter)
    }

    /// Whether a record is the header or a title again, as where files were joined end to end.
    fn repeats_preamble(&self, record: &str) -> bool {
        let record = record.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        self.preamble.iter().any(|line| line == record)
    }
}

/// Names by position where they are blank, and with a number where they recur.
fn distinct(mut names: Vec<String>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut counts = hashbrown::HashMap::new();
    for (index, name) in names.iter_mut().enumerate() {
        let base = if name.is_empty() { format!("c{}", index + 1) } else { name.clone() };
        let count = counts.entry(base.to_lowercase()).or_insert(1);
        name.clone_from(&base);
        while !taken.insert(name.to_lowercase()) {
            *count += 1;
            *name = format!("{base}_{count}");
        }
    }
    names
}

impl Layout for Sheet {
    /// A file with the same header shares the layout. So does one that starts with a row of the same shape,
    /// as do the parts of a file that was split, of which only the first has the header.
    fn adapt(self: Arc<Self>, head: &Head) -> Option<Arc<dyn Layout>> {
        let first_line = &head.bytes[..memchr::memchr(b'\n', head.bytes).unwrap_or(head.bytes.len())];
        let first_line = String::from_utf8_lossy(first_line);
        if self.preamble_lines == 1 && self.header.as_deref() == Some(first_line.trim_end_matches('\r')) {
            return Some(self);
        }
        let sample = Sample::of(&first_line, self.dialect, 1);
        let first = sample.records.first().filter(|first| first.cells.len() == self.names.len())?;
        let is_row = match sample.fits_types(first, &self.guesses) {
            _ if self.is_header_given => self.header.is_none(),
            Some(fits) => fits,
            None => self.header.is_none() && self.names.len() > 1,
        };
        match self.preamble_lines {
            _ if !is_row => None,
            0 => Some(self),
            _ => Some(Arc::new(Self { preamble_lines: 0, passed_over: Vec::new(), ..Self::clone(&self) })),
        }
    }

    fn decisions(&self) -> Vec<(&'static str, String)> {
        let delimiter = match self.dialect.delimiter {
            Delimiter::Character(mark) => mark.into(),
            Delimiter::Whitespace => "whitespace".into(),
        };
        let has_header = self.header.is_some() && self.preamble_lines > 0;
        let mut decisions = vec![("delimiter", delimiter), ("header", has_header.to_string())];
        decisions.extend_from_slice(&self.passed_over);
        decisions.extend(self.dialect.is_padded.then(|| ("spaces_around_fields", "trimmed".into())));
        decisions
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(self.dialect)
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(CsvParser::new(self))
    }
}
