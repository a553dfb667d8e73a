//! The first records of a file under one dialect, and what they say of the dialect and the types.

use std::cmp::Reverse;

use super::dialect::{Dialect, Ending, unquote};
use crate::batch::Type;
use crate::format::cells::{Guess, is_missing};
use crate::format::{Delimiter, Options};

const RECORDS: usize = 100;

/// In the order in which they win a tie: a comma is the likeliest to be mere text.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

pub struct Record<'a> {
    /// As written, without the line end.
    pub text: &'a str,
    /// Trimmed and unquoted.
    pub cells: Vec<String>,
    /// The number of its last line.
    pub line: u64,
    pub precedes_blank: bool,
    /// How many of its fields after the first start with a space.
    spaced: usize,
}

impl Record<'_> {
    /// The cells up to the last that is not empty.
    pub fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub struct Sample<'a> {
    pub dialect: Dialect,
    /// Those that are sound and not blank.
    pub records: Vec<Record<'a>>,
    unsound: usize,
}

impl<'a> Sample<'a> {
    pub fn of(text: &'a str, dialect: Dialect, most: usize) -> Self {
        let mut sample = Self { dialect, records: Vec::new(), unsound: 0 };
        let (mut start, mut line, mut fields, mut scratch) = (0, 0, Vec::new(), String::new());
        while start < text.len() && sample.records.len() + sample.unsound < most {
            let split = dialect.split(text.as_bytes(), start, &mut fields);
            let written =
                text[std::mem::replace(&mut start, split.next)..split.next].trim_end_matches(['\r', '\n']);
            line += 1 + written.matches('\n').count() as u64;
            let cells = fields
                .iter()
                .map(|field| unquote(&text[field.clone()], &mut scratch).trim().into())
                .collect();
            let spaced = fields.iter().skip(1).filter(|field| text[field.start..].starts_with(' ')).count();
            let record = Record { text: written, cells, line, precedes_blank: false, spaced };
            if split.ending != Ending::Sound {
                sample.unsound += 1;
            } else if record.used() > 0 {
                sample.records.push(record);
            } else if let Some(last) = sample.records.last_mut() {
                last.precedes_blank = true;
            }
        }
        sample
    }

    /// The sample under the dialect that makes the most regular table of the text, if any makes one.
    pub fn best(text: &'a str) -> Option<Self> {
        let present = DELIMITERS.into_iter().filter(|&mark| text.contains(mark));
        let samples = present.map(|mark| Self::delimited(text, Delimiter::Character(mark)));
        let scored = samples.filter_map(|sample| Some((sample.score()?, sample)));
        let best = scored.min_by_key(|(score, _)| Reverse(*score)).map(|(_, sample)| sample);
        let one_column =
            || Some(Self::delimited(text, Delimiter::Character(','))).filter(|sample| sample.width() == 1);
        let spaced =
            || Some(Self::delimited(text, Delimiter::Whitespace)).filter(|sample| sample.width() > 1);
        best.or_else(|| spaced().filter(Self::is_numeric_grid))
            .or_else(|| one_column().filter(Self::is_numeric_grid))
    }

    /// The sample under a delimiter, with padding if the text has a space after each.
    pub fn delimited(text: &'a str, delimiter: Delimiter) -> Self {
        let sample = Self::of(text, Dialect { delimiter, is_padded: false }, RECORDS);
        let split = || sample.records.iter().filter(|record| record.used() > 1);
        let padded = split().filter(|record| record.spaced > 0 && record.spaced + 1 >= record.used()).count();
        if padded * 5 > split().count() * 3 && delimiter != Delimiter::Character(' ') {
            return Self::of(text, Dialect { delimiter, is_padded: true }, RECORDS);
        }
        sample
    }

    /// The commonest number of fields.
    pub fn width(&self) -> usize {
        commonest(self.records.iter().map(|record| record.cells.len()))
    }

    /// How well this dialect fits, if it does: the share of regular records, then that of typed columns.
    fn score(&self) -> Option<(usize, usize)> {
        let table = &self.records[self.titles()..];
        let (first, width) = (table.first()?, commonest(table.iter().map(|record| record.cells.len())));
        let count =
            |test: &dyn Fn(usize) -> bool| table.iter().filter(|record| test(record.cells.len())).count();
        let share = |count: usize| 100 * count / (table.len() + self.unsound.saturating_sub(1));
        let (regular, split) = (count(&|fields| fields == width), count(&|fields| fields > 1));
        let typed = self.guesses(table).iter().filter(|guess| is_typed(**guess)).count();
        let is_name = |cell: &String| {
            cell.len() <= 64 && !cell.starts_with(char::is_numeric) && !cell.ends_with(['.', '!', '。'])
        };
        let has_names = first.cells.len() > 1 && first.cells.iter().all(is_name);
        let is_spaced =
            self.dialect.is_padded || table.iter().filter(|record| record.spaced > 0).count() * 2 > split;
        let is_prose =
            typed == 0 && is_spaced && matches!(self.dialect.delimiter, Delimiter::Character(',' | ';'));
        let fits = if is_prose {
            has_names
                && (first.spaced == 0 && !self.dialect.is_padded && share(split) >= 80
                    || share(regular) == 100 && table.len() > 1)
        } else {
            width > 1 && share(regular) >= if typed > 0 { 60 } else { 90 } || has_names && share(split) >= 66
        };
        let regular = 100 * regular / (self.records.len() + self.unsound);
        (fits && !splits_milliseconds(first)).then_some((regular, 100 * typed / width))
    }

    fn is_numeric_grid(&self) -> bool {
        let width = self.width();
        let is_numeric =
            |guess: &Guess| matches!(guess.ty(), Type::Bigint | Type::Double) || guess.doubt().is_some();
        let is_regular = self.unsound == 0 && self.records.iter().all(|record| record.cells.len() == width);
        is_regular
            && (self.records.len() > 1 || width == 1)
            && self.guesses(&self.records).iter().any(is_numeric)
    }

    /// The types of the columns of these last records, leaving out the first, which may be a header, and any
    /// repeats of it or of what is above it.
    pub fn guesses(&self, records: &[Record]) -> Vec<Guess> {
        let Some((first, below)) = records.split_first() else { return Vec::new() };
        let mut guesses = vec![Guess::new(&Options::default()); first.cells.len()];
        let above = &self.records[..self.records.len() - below.len()];
        let is_whole = |record: &&Record| {
            record.cells.len() >= first.used() && above.iter().all(|top| top.cells != record.cells)
        };
        for record in below.iter().filter(is_whole) {
            for (guess, cell) in guesses.iter_mut().zip(&record.cells) {
                self.see(guess, cell);
            }
        }
        guesses
    }

    /// Shows a cell to a guess. An id that stays text is still a number beside a column's name.
    pub fn see(&self, guess: &mut Guess, cell: &str) {
        if !is_missing(cell) && !guess.is_text() {
            let cell = if cell.bytes().all(|byte| byte.is_ascii_digit()) { "0" } else { cell };
            guess.see(cell, self.dialect.delimiter == Delimiter::Character(';'));
        }
    }

    /// Whether a record's cells fit the typed columns; unknown if it has no cell in any.
    pub fn fits_types(&self, record: &Record, guesses: &[Guess]) -> Option<bool> {
        if record.cells.len() > 1 && counts_up(&record.cells) {
            return Some(false);
        }
        let typed =
            guesses.iter().zip(&record.cells).filter(|(guess, cell)| is_typed(**guess) && !is_missing(cell));
        typed
            .map(|(&(mut guess), cell)| {
                self.see(&mut guess, cell);
                !guess.is_text()
            })
            .reduce(|all, fits| all && fits)
    }
}

pub fn is_typed(guess: Guess) -> bool {
    guess.ty() != Type::String || guess.doubt().is_some()
}

/// The commonest value, the greatest on a tie.
pub fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.chunk_by(|left, right| left == right).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// Whether these are the names that pandas gives to columns that have none, perhaps after its index.
fn counts_up(cells: &[String]) -> bool {
    let names = &cells[usize::from(cells[0].is_empty())..];
    names.iter().enumerate().all(|(index, name)| *name == index.to_string())
}

/// Whether the comma is that of `12:00:00,123 INFO`, as Java and Python log the time.
fn splits_milliseconds(record: &Record) -> bool {
    let [time, rest, ..] = &record.cells[..] else { return false };
    matches!(time.as_bytes(), [.., b':', _, _])
        && matches!(rest.as_bytes(), [b'0'..=b'9', _, b'0'..=b'9', b' ' | b']', ..])
}
