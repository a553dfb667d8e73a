//! Turns one JSON object into a row. All of it is checked, and only the wanted values are decoded.

use std::ops::Range;

use super::syntax::{Fault, Scanner, Written};
use crate::format::keys::Keys;
use crate::format::{Cells, Rows};
use crate::input::limits;

enum Name<'a> {
    Plain(&'a str),
    /// A dotted path or an unescaped name, in [`Objects::names`].
    Built(Range<usize>),
}

#[derive(Default)]
pub struct Objects<'a> {
    keys: Keys,
    /// The fields of the object at hand, nested ones included.
    fields: Vec<(Name<'a>, Written<'a>)>,
    names: String,
    scratch: String,
}

impl<'a> Objects<'a> {
    pub fn read(&mut self, rows: &mut Rows<'a>, record: Range<usize>) {
        self.fields.clear();
        self.names.clear();
        let text = rows.chunk.text();
        let start = record.end - text[record.clone()].trim_start_matches('\u{feff}').len();
        let mut scanner = Scanner::new(text, start, record.end);
        let outcome = self.flatten(&mut scanner, 0..0, 0);
        // Lines cut out of an array keep their commas.
        if outcome.is_ok() {
            scanner.eat(b',');
        }
        let reason = match (outcome, scanner.peek()) {
            (Ok(()), None) => return self.add_row(rows, record.start),
            (Err(Fault::TooDeep), _) => limits::too_deep(),
            (Err(Fault::TooWide), _) => limits::too_many_fields(),
            (_, None) => "It is cut short.".into(),
            _ => {
                let rest: String = text[scanner.at..record.end].chars().take(20).collect();
                format!("It is not a JSON object: it goes wrong at {rest:?}.")
            }
        };
        rows.reject(record, &reason);
    }

    fn flatten(&mut self, scanner: &mut Scanner<'a>, path: Range<usize>, depth: usize) -> Result<(), Fault> {
        scanner.each(*b"{}", depth, |scanner| {
            let key = scanner.key()?;
            if self.fields.len() >= limits::COLUMNS || self.names.len() > limits::RECORD {
                return Err(Fault::TooWide);
            }
            let name = match (key.plain(), scanner.peek()) {
                (_, Some(b'{')) => {
                    let path = self.build_name(&path, key);
                    return self.flatten(scanner, path, depth + 1);
                }
                (Some(plain), _) if depth == 0 => Name::Plain(plain),
                _ => Name::Built(self.build_name(&path, key)),
            };
            self.fields.push((name, scanner.value(depth + 1)?));
            Ok(())
        })
    }

    fn build_name(&mut self, path: &Range<usize>, key: Written) -> Range<usize> {
        let start = self.names.len();
        if !path.is_empty() {
            self.names.extend_from_within(path.clone());
            self.names.push('.');
        }
        match key.plain() {
            Some(plain) => self.names.push_str(plain),
            None => key.unescape(&mut self.names),
        }
        start..self.names.len()
    }

    fn add_row(&mut self, rows: &mut Rows<'a>, start: usize) {
        for (name, value) in &self.fields {
            let name = match name {
                Name::Plain(name) => name,
                Name::Built(range) => &self.names[range.clone()],
            };
            match self.keys.cells(rows, name) {
                Some(cells) if value.text.starts_with('[') => push_list(cells, value.text, &mut self.scratch),
                Some(cells) => push(cells, *value, &mut self.scratch),
                None => {}
            }
        }
        rows.add(start, 1);
    }
}

#[inline]
fn push(cells: &mut Cells, value: Written, scratch: &mut String) {
    match value.text.as_bytes()[0] {
        b'"' => cells.push_string(value.plain().unwrap_or_else(|| {
            scratch.clear();
            value.unescape(scratch);
            scratch
        })),
        b'n' => cells.push_null(),
        _ => cells.push(value.text),
    }
}

/// Lists and objects within a list stay JSON text.
fn push_list(cells: &mut Cells, list: &str, scratch: &mut String) {
    cells.push_list(list, |cells| {
        let element = |scanner: &mut Scanner| scanner.value(1).map(|value| push(cells, value, scratch));
        let outcome = Scanner::new(list, 0, list.len()).each(*b"[]", 0, element);
        debug_assert!(outcome.is_ok(), "the list was checked with its object");
    });
}
