//! Fields as Hive's `LazySimpleSerDe` writes them.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::batch::{MICROS_PER_DAY, Type, Value};

const NULL: &str = r"\N";

#[derive(Clone, Copy)]
pub struct Syntax {
    /// ASCII.
    pub delimiter: u8,
    pub has_escapes: bool,
}

impl Syntax {
    /// The fields of a line, still escaped.
    pub fn split(self, line: &str) -> impl Iterator<Item = &str> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let text = rest?;
            let is_escaped =
                |at: usize| text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            let end = memchr::memchr_iter(self.delimiter, text.as_bytes())
                .find(|&at| !(self.has_escapes && is_escaped(at)));
            rest = end.map(|end| &text[end + 1..]);
            Some(&text[..end.unwrap_or(text.len())])
        })
    }

    /// A field's text, or `None` for NULL.
    pub fn text<'a>(self, field: &'a str, buffer: &'a mut String) -> Option<&'a str> {
        if field == NULL {
            return None;
        } else if !self.has_escapes || !field.contains('\\') {
            return Some(field);
        }
        buffer.clear();
        let mut letters = field.chars();
        while let Some(letter) = letters.next() {
            buffer.push(match (letter == '\\').then(|| letters.next()).flatten() {
                Some('n') => '\n',
                Some('r') => '\r',
                escaped => escaped.unwrap_or(letter),
            });
        }
        Some(buffer)
    }

    /// A field as a value of the given type, if it is one. An array's elements are parted by `inner`.
    pub fn value(self, field: &str, ty: &Type, inner: u8, buffer: &mut String) -> Option<Value> {
        let Some(text) = self.text(field, buffer) else { return Some(Value::Null) };
        let micros = || Some(Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok()?.as_microsecond());
        Some(match ty {
            Type::String => Value::String(text.into()),
            Type::Array(_) if field.is_empty() => Value::Array(Vec::new()),
            Type::Array(element) => {
                let elements = Self { delimiter: inner, ..self }.split(field);
                Value::Array(
                    elements
                        .map(|field| self.value(field, element, inner + 1, buffer))
                        .collect::<Option<_>>()?,
                )
            }
            _ if text.is_empty() => Value::Null,
            Type::Null => Value::Null,
            Type::Boolean => Value::Boolean(
                ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text))? == 1,
            ),
            Type::Bigint => Value::Bigint(text.parse().ok()?),
            Type::Double => Value::Double(fast_float2::parse(text).ok()?),
            Type::Date => Value::Date(micros()?.div_euclid(MICROS_PER_DAY) as i32),
            Type::Timestamp => Value::Timestamp(micros()?),
        })
    }
}
