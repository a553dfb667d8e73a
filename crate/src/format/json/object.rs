//! Turns one JSON object into a row. serde_json checks it and finds its values, which stay as written
//! until a wanted column asks for them.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::de::{Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::format::keys::Keys;
use crate::format::{Cells, Rows};
use crate::input::limits;

#[derive(Default)]
pub struct Objects<'a> {
    keys: Keys,
    /// The fields of the object at hand, nested ones included: a name in `names`, and a value.
    fields: Vec<(Range<usize>, &'a str)>,
    names: String,
    scratch: String,
}

impl<'a> Objects<'a> {
    pub fn read(&mut self, rows: &mut Rows<'a>, record: Range<usize>) {
        self.fields.clear();
        self.names.clear();
        let text = rows.chunk.text()[record.clone()].trim_start_matches('\u{feff}');
        if let Err(error) = self.flatten(text, 0..0, 1) {
            let reason = if error.is_eof() {
                "It is cut short.".into()
            } else {
                format!("It is not a JSON object: {}.", cause(&error))
            };
            return rows.reject(record, &reason);
        }
        for (name, value) in &self.fields {
            if let Some(cells) = self.keys.cells(rows, &self.names[name.clone()]) {
                push(cells, value, &mut self.scratch, true);
            }
        }
        rows.add(1, 1);
    }

    fn flatten(&mut self, object: &'a str, prefix: Range<usize>, depth: usize) -> serde_json::Result<()> {
        if depth > limits::NESTING {
            return Err(serde_json::Error::custom(format!(
                "it is nested past the limit of {} levels",
                limits::NESTING
            )));
        }
        let mut deserializer = serde_json::Deserializer::from_str(object);
        deserializer.deserialize_map(Fields { objects: self, prefix, depth })?;
        deserializer.end()
    }
}

/// An error without its place, which counts from the start of a value and not of the file.
fn cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}

struct Fields<'o, 'a> {
    objects: &'o mut Objects<'a>,
    prefix: Range<usize>,
    depth: usize,
}

impl<'a> Visitor<'a> for Fields<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let Self { objects, prefix, depth } = self;
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let start = objects.names.len();
            if depth > 1 {
                if start > limits::RECORD {
                    return Err(M::Error::custom("its nested names are longer than a record may be"));
                }
                objects.names.extend_from_within(prefix.clone());
                objects.names.push('.');
            }
            objects.names.push_str(unescape(key.get(), &mut objects.scratch));
            let (name, value) = (start..objects.names.len(), value.get());
            if value.starts_with('{') {
                objects.flatten(value, name, depth + 1).map_err(|error| M::Error::custom(cause(&error)))?;
            } else {
                objects.fields.push((name, value));
            }
        }
        Ok(())
    }
}

/// Adds a value as written. Lists and objects within a list stay JSON text.
#[inline]
fn push(cells: &mut Cells, value: &str, scratch: &mut String, may_be_list: bool) {
    match value.as_bytes()[0] {
        b'"' => cells.push_string(unescape(value, scratch)),
        b'n' => cells.push_null(),
        b'[' if may_be_list => push_list(cells, value, scratch),
        _ => cells.push(value),
    }
}

fn push_list(cells: &mut Cells, list: &str, scratch: &mut String) {
    cells.push_list(list, |cells| {
        let elements = serde_json::Deserializer::from_str(list).deserialize_seq(Elements { cells, scratch });
        debug_assert!(elements.is_ok(), "the list was checked with its object");
    });
}

struct Elements<'c, 'a> {
    cells: &'c mut Cells<'a>,
    scratch: &'c mut String,
}

impl<'de> Visitor<'de> for Elements<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<(), S::Error> {
        while let Some(element) = list.next_element::<&RawValue>()? {
            push(self.cells, element.get(), self.scratch, false);
        }
        Ok(())
    }
}

/// The text of a checked string. The library would allocate for each one with an escape, and would refuse
/// half a surrogate pair, which stays as written here.
#[inline]
fn unescape<'s>(string: &'s str, scratch: &'s mut String) -> &'s str {
    let mut rest = &string[1..string.len() - 1];
    if !rest.as_bytes().contains(&b'\\') {
        return rest;
    }
    scratch.clear();
    while let Some((plain, escape)) = rest.split_once('\\') {
        scratch.push_str(plain);
        rest = &rest[plain.len()..];
        if escape.starts_with('u') {
            let units = std::iter::from_fn(|| {
                let unit = u16::from_str_radix(rest.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
                rest = &rest[6..];
                Some(unit)
            });
            for letter in char::decode_utf16(units) {
                match letter {
                    Ok(letter) => scratch.push(letter),
                    Err(half) => drop(write!(scratch, "\\u{:04x}", half.unpaired_surrogate())),
                }
            }
            continue;
        }
        scratch.push(match escape.as_bytes()[0] {
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            itself => itself.into(),
        });
        rest = &escape[1..];
    }
    scratch.push_str(rest);
    scratch
}
