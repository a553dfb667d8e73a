//! Functions of text. Positions and lengths count characters, from 1.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use memchr::{memchr, memmem, memrchr};

use super::binding::Binding;
use super::call::Call;
use super::order::span;
use super::rows::Miss;
use super::texts::{MAX_TEXT, append};
use crate::batch::Type::{self, Bigint, Boolean};
use crate::error::Result;

const TEXT: Type = Type::String;

/// The byte at which character `index` starts, from 0; the end if there is no such character.
#[inline]
fn byte_of(text: &str, index: i64) -> usize {
    let index = usize::try_from(index.max(0)).unwrap_or(usize::MAX).min(text.len());
    if text.as_bytes()[..index].is_ascii() {
        return index;
    }
    text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
}

#[inline]
pub fn characters(text: &str) -> i64 {
    (if text.is_ascii() { text.len() } else { text.chars().count() }) as i64
}

#[inline]
fn find(text: &str, wanted: &str) -> Option<usize> {
    match wanted.as_bytes() {
        &[byte] => memchr(byte, text.as_bytes()),
        wanted => memmem::find(text.as_bytes(), wanted),
    }
}

#[inline]
fn rfind(text: &str, wanted: &str) -> Option<usize> {
    match wanted.as_bytes() {
        &[byte] => memrchr(byte, text.as_bytes()),
        wanted => memmem::rfind(text.as_bytes(), wanted),
    }
}

/// Where occurrence `count` of a delimiter starts, counting from the end if it is negative. The search
/// resumes `step` bytes after the start of the one before.
#[inline]
fn find_nth(text: &str, delimiter: &str, count: i64, step: usize) -> Option<usize> {
    if count > 0 {
        let next = |from: usize| Some(from + find(&text[from..], delimiter)?);
        (1..count).try_fold(next(0)?, |at, _| next(text.ceil_char_boundary(at + step)))
    } else {
        let previous = |end: usize| rfind(&text[..text.floor_char_boundary(end)], delimiter);
        (count..-1).try_fold(previous(text.len())?, |at, _| previous(at + delimiter.len() - step))
    }
}

pub fn measure(binding: Binding, measure: fn(&str) -> i64) -> Result<Call> {
    binding.call(&[TEXT], Bigint, move |rows| {
        let texts = rows.texts(0);
        rows.each(|row| Ok(measure(texts.at(row))))
    })
}

pub fn test(binding: Binding, test: fn(&str, &str) -> bool) -> Result<Call> {
    binding.call(&[TEXT], Boolean, move |rows| {
        let (texts, others) = (rows.texts(0), rows.texts(1));
        rows.each(|row| Ok(test(texts.at(row), others.at(row))))
    })
}

pub fn contains(text: &str, wanted: &str) -> bool {
    find(text, wanted).is_some()
}

/// Makes a text from each text.
pub fn rewrite(binding: Binding, rewrite: fn(&str, &mut String)) -> Result<Call> {
    binding.call(&[TEXT], TEXT, move |rows| {
        let texts = rows.texts(0);
        rows.written(|row, result| {
            rewrite(texts.at(row), result);
            Ok(())
        })
    })
}

pub fn lower(text: &str, result: &mut String) {
    if text.is_ascii() {
        result.push_str(text);
        result.make_ascii_lowercase();
    } else if text.contains('Σ') {
        // The one letter whose lower case depends on its place in a word.
        result.push_str(&text.to_lowercase());
    } else {
        result.extend(text.chars().flat_map(char::to_lowercase));
    }
}

pub fn upper(text: &str, result: &mut String) {
    if text.is_ascii() {
        result.push_str(text);
        result.make_ascii_uppercase();
    } else {
        result.extend(text.chars().flat_map(char::to_uppercase));
    }
}

pub fn initcap(text: &str, result: &mut String) {
    for word in text.split_inclusive(' ') {
        let mut characters = word.chars();
        result.extend(characters.next().into_iter().flat_map(char::to_uppercase));
        result.extend(characters.flat_map(char::to_lowercase));
    }
}

pub fn chr(binding: Binding) -> Result<Call> {
    binding.call(&[Bigint], TEXT, |rows| {
        let codes = rows.cells::<i64>(0);
        rows.written(|row, result| {
            result.extend((codes.at(row) >= 0).then(|| char::from(codes.at(row) as u8)));
            Ok(())
        })
    })
}

/// `trim`, `ltrim` and `rtrim`. Of two arguments, the text is the second.
pub fn trim(binding: Binding) -> Result<Call> {
    let (start, end) = (binding.name != "rtrim", binding.name != "ltrim");
    binding.call(&[TEXT], TEXT, move |rows| {
        let (last, sets) = (rows.operands.len() - 1, rows.texts(0));
        rows.part(last, |row, text| {
            let unwanted =
                |character| if last == 0 { character == ' ' } else { sets.at(row).contains(character) };
            let text = if start { text.trim_start_matches(unwanted) } else { text };
            Ok(if end { text.trim_end_matches(unwanted) } else { text })
        })
    })
}

fn substring(text: &str, position: i64, length: i64) -> &str {
    let start = if position < 0 { characters(text) + position } else { (position - 1).max(0) };
    let rest = &text[byte_of(text, start)..];
    if length == i64::MAX { rest } else { &rest[..byte_of(rest, length.saturating_add(start.min(0)))] }
}

pub fn substr(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT, Bigint], TEXT, |rows| {
        let (positions, lengths) = (rows.cells(1), rows.bigint_or(2, &i64::MAX));
        rows.part(0, |row, text| Ok(substring(text, positions.at(row), lengths.at(row))))
    })
}

/// `left` and `right`.
pub fn end(binding: Binding) -> Result<Call> {
    let left = binding.name == "left";
    binding.call(&[TEXT, Bigint], TEXT, move |rows| {
        let lengths = rows.cells::<i64>(1);
        rows.part(0, |row, text| match lengths.at(row).max(0) {
            length if left => Ok(&text[..byte_of(text, length)]),
            length => Ok(&text[byte_of(text, characters(text) - length)..]),
        })
    })
}

pub fn substring_index(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT, TEXT, Bigint], TEXT, |rows| {
        let (delimiters, counts) = (rows.texts(1), rows.cells::<i64>(2));
        rows.part(0, |row, text| match (delimiters.at(row), counts.at(row)) {
            ("", _) | (_, 0) => Ok(""),
            (delimiter, count) => Ok(match find_nth(text, delimiter, count, 1) {
                Some(at) if count > 0 => &text[..at],
                Some(at) => &text[at + delimiter.len()..],
                None => text,
            }),
        })
    })
}

fn nth_part<'a>(text: &'a str, delimiter: &str, number: i64) -> Option<&'a str> {
    if delimiter.is_empty() {
        return (number.unsigned_abs() == 1).then_some(text);
    }
    // Delimiters are always found from the start: from the end, ones that overlap would be others.
    let number = if number < 0 { text.matches(delimiter).count() as i64 + 2 + number } else { number };
    let rest = match number {
        ..1 => return None,
        1 => text,
        _ => &text[find_nth(text, delimiter, number - 1, delimiter.len())? + delimiter.len()..],
    };
    Some(find(rest, delimiter).map_or(rest, |end| &rest[..end]))
}

pub fn split_part(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT, TEXT, Bigint], TEXT, |rows| {
        let (delimiters, numbers) = (rows.texts(1), rows.cells::<i64>(2));
        rows.part(0, |row, text| match numbers.at(row) {
            0 => Err(Miss::Fault("parts are numbered from 1")),
            number => Ok(nth_part(text, delimiters.at(row), number).unwrap_or("")),
        })
    })
}

/// `instr` and `locate`, which has its texts the other way round.
pub fn position(binding: Binding) -> Result<Call> {
    let swapped = usize::from(binding.name == "locate");
    binding.call(&[TEXT, TEXT, Bigint], Bigint, move |rows| {
        let (texts, wanted, starts) = (rows.texts(swapped), rows.texts(1 - swapped), rows.bigint_or(2, &1));
        rows.each(|row| match (texts.at(row), wanted.at(row), starts.at(row)) {
            (_, _, ..1) => Ok(0),
            (_, "", _) => Ok(1),
            (text, wanted, start) => {
                let rest = &text[byte_of(text, start - 1)..];
                Ok(find(rest, wanted).map_or(0, |at| start + characters(&rest[..at])))
            }
        })
    })
}

/// `lpad` and `rpad`.
pub fn pad(binding: Binding) -> Result<Call> {
    let left = binding.name == "lpad";
    binding.call(&[TEXT, Bigint, TEXT], TEXT, move |rows| {
        let (texts, lengths) = (rows.texts(0), rows.cells::<i64>(1));
        let pads = rows.operands.get(2).map(|_| rows.texts(2));
        rows.written(|row, result| {
            let (text, length) = (texts.at(row), lengths.at(row).max(0));
            if length > MAX_TEXT as i64 {
                return Err(Miss::TooLarge);
            }
            let text = &text[..byte_of(text, length)];
            let padding = pads.map_or(" ", |pads| pads.at(row)).chars().cycle();
            result.push_str(if left { "" } else { text });
            result.extend(padding.take((length - characters(text)) as usize));
            append(result, if left { text } else { "" })
        })
    })
}

pub fn repeat(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT, Bigint], TEXT, |rows| {
        let (texts, counts) = (rows.texts(0), rows.cells::<i64>(1));
        rows.written(|row, result| match texts.at(row) {
            "" => Ok(()),
            text if counts.at(row) > (MAX_TEXT / text.len()) as i64 => Err(Miss::TooLarge),
            text => (0..counts.at(row)).try_for_each(|_| append(result, text)),
        })
    })
}

pub fn replace(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT], TEXT, |rows| {
        let (texts, olds, news) = (rows.texts(0), rows.texts(1), rows.operands.get(2).map(|_| rows.texts(2)));
        rows.written(|row, result| {
            let (mut rest, old) = (texts.at(row), olds.at(row));
            while let Some(at) = find(rest, old).filter(|_| !old.is_empty()) {
                result.push_str(&rest[..at]);
                append(result, news.map_or("", |news| news.at(row)))?;
                rest = &rest[at + old.len()..];
            }
            append(result, rest)
        })
    })
}

pub fn translate(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT], TEXT, |rows| {
        let [texts, from, to] = [0, 1, 2].map(|index| rows.texts(index));
        rows.written(|row, result| {
            let translate = |character| match from.at(row).chars().position(|known| known == character) {
                Some(index) => to.at(row).chars().nth(index),
                None => Some(character),
            };
            result.extend(texts.at(row).chars().filter_map(translate));
            Ok(())
        })
    })
}

pub fn concat(binding: Binding) -> Result<Call> {
    binding.call(&[TEXT], TEXT, |rows| {
        let parts: Vec<_> = (0..rows.operands.len()).map(|index| rows.texts(index)).collect();
        rows.written(|row, result| parts.iter().try_for_each(|part| append(result, part.at(row))))
    })
}

pub fn concat_ws(binding: Binding) -> Result<Call> {
    let parameter = |index| match binding.ty(index) {
        Type::Array(_) if index > 0 => Type::Array(Box::new(TEXT)),
        _ => TEXT,
    };
    binding.call(&(0..binding.arguments.len()).map(parameter).collect::<Vec<_>>(), TEXT, |rows| {
        let separators = rows.texts(0);
        let parts = rows.operands[1..].iter().map(|part| {
            let lists = part.array.as_list_opt::<i32>();
            (part, lists, lists.map_or(&part.array, |lists| lists.values()).as_string_view())
        });
        let parts: Vec<_> = parts.collect();
        rows.written_but(rows.operands[0].nulls(rows.count), &mut |row, result| {
            let mut separator = "";
            for &(part, lists, texts) in &parts {
                let row_of_part = part.index(row);
                let indices = match lists {
                    Some(lists) if lists.is_null(row_of_part) => continue,
                    Some(lists) => span(lists, row_of_part),
                    None => row_of_part..row_of_part + 1,
                };
                for index in indices.filter(|&index| texts.is_valid(index)) {
                    result.push_str(std::mem::replace(&mut separator, separators.at(row)));
                    append(result, texts.value(index))?;
                }
            }
            Ok(())
        })
    })
}
