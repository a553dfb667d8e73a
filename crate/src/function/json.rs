//! `get_json_object`. What the path does not lead through is skipped, not built.

use std::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::binding::Binding;
use super::call::{Call, kernel};
use super::rows::{Cell, Miss};
use crate::batch::Type;
use crate::error::{Error, Result};

enum Step {
    Key(String),
    Index(usize),
    Every,
}

fn parse_path(path: &str) -> Option<Vec<Step>> {
    let (mut rest, mut steps) = (path.strip_prefix('$')?, Vec::new());
    while !rest.is_empty() {
        let name;
        if let Some(after) = rest.strip_prefix("['") {
            (name, rest) = after.split_once("']")?;
            steps.push(Step::Key(name.into()));
        } else if let Some(after) = rest.strip_prefix('[') {
            (name, rest) = after.split_once(']')?;
            steps.push(if name == "*" { Step::Every } else { Step::Index(name.parse().ok()?) });
        } else {
            let after = rest.strip_prefix('.')?;
            (name, rest) = after.split_at(after.find(['.', '[']).unwrap_or(after.len()));
            steps.push(Step::Key(Some(name).filter(|name| !name.is_empty())?.into()));
        }
    }
    Some(steps)
}

/// Passes a JSON string's text to a function.
struct WithText<F>(F);

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for WithText<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for WithText<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}

/// Collects the JSON of the children that a step selects.
struct Children<'a, 'json>(&'a Step, &'a mut Vec<&'json str>);

impl<'json> Visitor<'json> for Children<'_, 'json> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'json>>(self, mut map: A) -> Result<(), A::Error> {
        let mut found = false;
        while let Some(wanted) =
            map.next_key_seed(WithText(|key: &str| matches!(self.0, Step::Key(name) if name == key)))?
        {
            let child = map.next_value::<&RawValue>()?.get();
            if wanted && !found && child != "null" {
                self.1.push(child);
                found = true;
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'json>>(self, mut elements: A) -> Result<(), A::Error> {
        let mut index = 0;
        while let Some(child) = elements.next_element::<&RawValue>()? {
            if matches!(self.0, Step::Every) || matches!(self.0, &Step::Index(wanted) if wanted == index) {
                self.1.push(child.get());
            }
            index += 1;
        }
        Ok(())
    }
}

/// Appends JSON without the white space between its tokens.
fn compact(json: &str, result: &mut String) {
    let (mut quoted, mut escaped) = (false, false);
    result.extend(json.chars().filter(|&character| {
        quoted ^= character == '"' && !escaped;
        escaped = character == '\\' && !escaped;
        quoted || !character.is_ascii_whitespace()
    }));
}

fn select<'a>(json: &'a str, steps: &[Step], found: &mut Vec<&'a str>, result: &mut String) -> Cell<()> {
    let reader = serde_json::Deserializer::from_str;
    found.clear();
    found.push(match steps {
        [] => serde_json::from_str::<&RawValue>(json).map_err(|_| Miss::Null)?.get(),
        _ => json.trim_start(),
    });
    for step in steps {
        let parents = found.len();
        for index in 0..parents {
            let parent = found[index];
            if parent.starts_with(['{', '[']) {
                reader(parent).deserialize_any(Children(step, found)).map_err(|_| Miss::Null)?;
            }
        }
        found.drain(..parents);
    }
    match found[..] {
        [] => return Err(Miss::Null),
        [text] if text.starts_with('"') && !steps.iter().any(|step| matches!(step, Step::Every)) => {
            WithText(|text: &str| result.push_str(text))
                .deserialize(&mut reader(text))
                .map_err(|_| Miss::Null)?;
        }
        [only] => compact(only, result),
        _ => {
            for (index, element) in found.iter().enumerate() {
                result.push(if index == 0 { '[' } else { ',' });
                compact(element, result);
            }
            result.push(']');
        }
    }
    Ok(())
}

pub fn get_json_object(binding: Binding) -> Result<Call> {
    binding.compiled(1, &[Type::String], Type::String, |path| {
        let malformed = || Error::query(format!("'{path}' is not a JSON path such as '$.items[0].name'."));
        let steps = parse_path(path).ok_or_else(malformed)?;
        Ok(kernel(move |rows| {
            let (texts, mut found) = (rows.texts(0), Vec::new());
            rows.written(|row, result| select(texts.at(row), &steps, &mut found, result))
        }))
    })
}
