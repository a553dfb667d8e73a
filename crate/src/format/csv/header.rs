//! Which of a file's first records are titles and a header.

use super::sample::{Record, Sample, commonest, is_typed};
use crate::format::Options;
use crate::format::cells::{Guess, is_missing};

/// The most rows above a header.
const TITLES: usize = 20;

impl Sample<'_> {
    /// Whether the first of these records names the columns of the others.
    pub fn has_header(&self, records: &[Record]) -> bool {
        let Some((first, below)) = records.split_first() else { return false };
        let is_data = self.fits_types(first, &self.guesses(records)).unwrap_or_else(|| {
            let recurs = |record: &Record| {
                record.cells != first.cells
                    && record
                        .cells
                        .iter()
                        .zip(&first.cells)
                        .any(|(cell, top)| cell == top && !cell.is_empty())
            };
            below.iter().any(recurs) || below.is_empty() && !self.is_wordy(first)
        });
        !is_data
    }

    /// Whether no cell is a number, a date or the like.
    fn is_wordy(&self, record: &Record) -> bool {
        record.cells.iter().all(|cell| {
            let mut guess = Guess::new(&Options::default());
            self.see(&mut guess, cell);
            !is_typed(guess)
        })
    }

    /// How many records at the top are titles or comments.
    pub fn titles(&self) -> usize {
        let width =
            commonest(self.records.iter().rev().take(self.records.len().div_ceil(2)).map(Record::used));
        let last = self.records.len().saturating_sub(1).min(TITLES);
        let is_lone = |record: &Record| {
            record.used() == 1 && width > 1 || record.text.starts_with('#') && record.used() != width
        };
        let lone = self.records[..last].iter().take_while(|record| is_lone(record)).count();
        // Rows of several cells might be data, so they are titles only above a header that types bear out.
        let is_header = |&index: &usize| {
            let (above, table) = self.records.split_at(index);
            let is_narrow = above
                .iter()
                .all(|record| is_lone(record) || record.text.starts_with('#') || record.used() * 2 <= width);
            let is_apart = above[index - 1].precedes_blank && !self.has_typed_header(&self.records[lone..]);
            let is_grouping = index == lone + 1
                && above[lone].cells.iter().any(String::is_empty)
                && self.is_wordy(&above[lone])
                && !table[0].cells.iter().any(String::is_empty);
            self.is_wordy(&table[0])
                && (is_narrow || is_apart || is_grouping)
                && table[0].used() >= width
                && self.has_typed_header(table)
                && !is_lone(&table[0])
        };
        let is_single = |record: &&Record| record.cells.len() == 1 || record.text.starts_with('#');
        match (lone.max(1)..=last).find(is_header) {
            Some(index) => index,
            None if self.has_header(&self.records[lone..]) => lone,
            None => self.records[..lone].iter().take_while(is_single).count(),
        }
    }

    /// Whether the second of these records goes on with the header, as a row of units or of the names within a
    /// group does: it has words above numbers or dates, and nothing of its own above text.
    pub fn has_subheader(&self, records: &[Record]) -> bool {
        let [header, second, _, _, ..] = records else { return false };
        let guesses = self.guesses(&records[1..]);
        let is_aside = |(column, cell): (usize, &String)| {
            is_missing(cell)
                || cell.starts_with(['(', '[', '（'])
                || guesses.get(column).is_some_and(|guess| is_typed(*guess))
                || is_grouped(header, second, column)
        };
        let is_dashes = second.cells.iter().all(|cell| matches!(&**cell, "" | "-"));
        self.is_wordy(header)
            && self.is_wordy(second)
            && second.cells != header.cells
            && (self.has_typed_header(&records[1..]) || is_dashes && guesses.iter().copied().any(is_typed))
            && second.cells.iter().enumerate().all(is_aside)
    }

    /// Whether the first record has words above columns of numbers or dates.
    fn has_typed_header(&self, records: &[Record]) -> bool {
        self.fits_types(&records[0], &self.guesses(records)) == Some(false)
    }
}

/// Whether a column is one of several that share a merged cell of the header, and is named below it.
fn is_grouped(header: &Record, subheader: &Record, column: usize) -> bool {
    let has =
        |record: &Record, column| record.cells.get(column).is_some_and(|cell: &String| !cell.is_empty());
    let is_named_below = |column| !has(header, column) && has(subheader, column);
    is_named_below(column) || has(subheader, column) && is_named_below(column + 1)
}

pub fn names(header: &Record, subheader: Option<&Record>) -> Vec<String> {
    let name = |column| {
        let naming = subheader.filter(|subheader| is_grouped(header, subheader, column)).unwrap_or(header);
        naming.cells.get(column).cloned().unwrap_or_default()
    };
    (0..header.cells.len().max(subheader.map_or(0, Record::used))).map(name).collect()
}
