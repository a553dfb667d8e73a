//! Spark's date patterns, such as `yyyy-MM-dd HH:mm:ss`, for writing and reading. Names are English.

use super::parse::Cursor;
use super::rows::{Cell, Miss, OVERFLOW};
use super::zone::{Zone, offset_seconds};
use crate::batch::MICROS_PER_SECOND;
use crate::batch::calendar::{Civil, day_of, midnight, time_of, weekday};
use crate::error::{Error, Result};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const HALVES: [&str; 2] = ["AM", "PM"];

enum Item {
    Literal(char),
    /// A letter, and how often it is repeated.
    Field(char, usize),
    /// The start of a part in brackets, with the number of items in it.
    Optional(usize),
}

pub struct DatePattern(Vec<Item>);

fn refuse(pattern: &str, reason: &str) -> Error {
    Error::query(format!("The date pattern '{pattern}' cannot be used: {reason}."))
}

impl DatePattern {
    pub fn new(pattern: &str) -> Result<Self> {
        let (mut items, mut open, mut quoted) = (Vec::new(), None, false);
        let mut characters = pattern.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\'' if characters.next_if_eq(&'\'').is_some() => items.push(Item::Literal('\'')),
                '\'' => quoted = !quoted,
                _ if quoted => items.push(Item::Literal(character)),
                '[' if open.is_none() => {
                    open = Some(items.len());
                    items.push(Item::Optional(0));
                }
                '[' | ']' => {
                    let start = open.take().filter(|_| character == ']');
                    let start =
                        start.ok_or_else(|| refuse(pattern, "its brackets are nested or do not match"))?;
                    items[start] = Item::Optional(items.len() - start - 1);
                }
                '%' if characters.peek().is_some_and(char::is_ascii_alphabetic) => {
                    return Err(refuse(pattern, "write it like yyyy-MM-dd HH:mm:ss, without %"));
                }
                'a'..='z' | 'A'..='Z' => {
                    let count = 1 + std::iter::from_fn(|| characters.next_if_eq(&character)).count();
                    let longest = match character {
                        'a' => 1,
                        'd' | 'H' | 'h' | 'K' | 'k' | 'm' | 's' | 'Q' | 'q' => 2,
                        'D' | 'X' | 'x' | 'Z' => 3,
                        'M' | 'L' | 'E' => 4,
                        'y' => 6,
                        'S' => 9,
                        _ => 0,
                    };
                    if count > longest {
                        let field = character.to_string().repeat(count);
                        let advice =
                            "the usual fields are yyyy-MM-dd HH:mm:ss, and other letters go in quotes";
                        return Err(refuse(pattern, &format!("{field} is not supported; {advice}")));
                    }
                    items.push(Item::Field(character, count));
                }
                _ => items.push(Item::Literal(character)),
            }
        }
        if quoted || open.is_some() {
            Err(refuse(pattern, "a quote or bracket is left open"))
        } else {
            Ok(Self(items))
        }
    }

    pub fn for_reading(pattern: &str) -> Result<Self> {
        let parsed = Self::new(pattern)?;
        match parsed.0.iter().any(|item| matches!(item, Item::Field('E' | 'Q' | 'q', _))) {
            true => Err(refuse(pattern, "weekdays and quarters can be written, but not read")),
            false => Ok(parsed),
        }
    }

    pub fn write(&self, time: i64, zone: &Zone, text: &mut String) -> Cell<()> {
        let (date, clock) = (Civil::of(day_of(time)), time_of(time));
        let seconds = (clock / MICROS_PER_SECOND) as u32;
        let hour = seconds / 3600;
        for item in &self.0 {
            let &Item::Field(letter, count) = item else {
                text.extend(if let Item::Literal(character) = item { Some(character) } else { None });
                continue;
            };
            match (letter, count) {
                ('y', 2) => push_number(text, date.year.unsigned_abs() % 100, 2),
                ('y', _) => {
                    text.extend((date.year < 0).then_some('-'));
                    push_number(text, date.year.unsigned_abs(), count);
                }
                ('M' | 'L', 3..) => text.push_str(name(MONTHS[date.month as usize - 1], count)),
                ('M' | 'L', _) => push_number(text, date.month, count),
                ('Q' | 'q', _) => push_number(text, date.month.div_ceil(3), count),
                ('d', _) => push_number(text, date.day, count),
                ('D', _) => push_number(text, date.day_of_year() as u32, count),
                ('E', _) => text.push_str(name(WEEKDAYS[weekday(day_of(time)) as usize], count)),
                ('a', _) => text.push_str(HALVES[hour as usize / 12]),
                ('H', _) => push_number(text, hour, count),
                ('k', _) => push_number(text, (hour + 23) % 24 + 1, count),
                ('K', _) => push_number(text, hour % 12, count),
                ('h', _) => push_number(text, (hour + 11) % 12 + 1, count),
                ('m', _) => push_number(text, seconds / 60 % 60, count),
                ('s', _) => push_number(text, seconds % 60, count),
                ('S', _) => {
                    let nanos = (clock % MICROS_PER_SECOND) as u32 * 1000;
                    push_number(text, nanos / 10u32.pow(9 - count as u32), count);
                }
                _ => {
                    let offset = time - zone.to_unix(time).ok_or(Miss::Fault(OVERFLOW))?;
                    push_offset(text, (offset / MICROS_PER_SECOND / 60) as i32, letter, count);
                }
            }
        }
        Ok(())
    }

    /// A time with an offset of its own is moved to `zone`.
    pub fn read(&self, text: &str, zone: &Zone) -> Cell<i64> {
        let (mut cursor, mut fields) =
            (Cursor(text), Fields { year: 1970, month: 1, day: 1, ..Fields::default() });
        let read = read_items(&self.0, &mut cursor, &mut fields).filter(|()| cursor.0.is_empty());
        read.ok_or(Miss::Fault("the text does not fit the pattern"))?;
        fields.resolve(zone).ok_or(Miss::Fault("there is no such date or time"))
    }
}

fn name(full: &str, count: usize) -> &str {
    if count == 4 { full } else { &full[..full.len().min(3)] }
}

#[inline]
fn push_number(text: &mut String, number: u32, width: usize) {
    if width == 2 && number < 100 {
        return [number / 10, number % 10]
            .into_iter()
            .for_each(|digit| text.push(char::from(b'0' + digit as u8)));
    }
    let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
    let (mut buffer, mut rest) = ([b'0'; 10], number);
    for digit in buffer.iter_mut().take(digits) {
        (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    buffer[..digits.max(width)].iter().rev().for_each(|&digit| text.push(char::from(digit & 0x7f)));
}

fn push_offset(text: &mut String, minutes: i32, letter: char, count: usize) {
    if letter == 'X' && minutes == 0 {
        return text.push('Z');
    }
    text.push(if minutes < 0 { '-' } else { '+' });
    push_number(text, minutes.unsigned_abs() / 60, 2);
    text.extend((letter != 'Z' && count == 3).then_some(':'));
    if letter == 'Z' || count > 1 || minutes % 60 != 0 {
        push_number(text, minutes.unsigned_abs() % 60, 2);
    }
}

#[derive(Default, Clone, Copy)]
struct Fields {
    year: u32,
    month: u32,
    day: u32,
    day_of_year: Option<u32>,
    hour: u32,
    afternoon: bool,
    minute: u32,
    second: u32,
    micros: u32,
    offset: Option<i32>,
}

fn read_items(mut items: &[Item], cursor: &mut Cursor, fields: &mut Fields) -> Option<()> {
    while let Some((item, rest)) = items.split_first() {
        items = rest;
        match *item {
            Item::Literal(character) => {
                let cases = [character, character.to_ascii_lowercase(), character.to_ascii_uppercase()];
                cases.into_iter().find(|&character| cursor.skip(character))?;
            }
            Item::Field(letter, count) => fields.read(letter, count, cursor, rest)?,
            Item::Optional(length) => {
                let before = (cursor.0, *fields);
                if read_items(&rest[..length], cursor, fields).is_none() {
                    (cursor.0, *fields) = before;
                }
                items = &rest[length..];
            }
        }
    }
    Some(())
}

fn read_name(cursor: &mut Cursor, names: &[&str], count: usize) -> Option<u32> {
    names.iter().zip(0..).find_map(|(full, index)| {
        let (head, rest) = cursor.0.split_at_checked(name(full, count).len())?;
        head.eq_ignore_ascii_case(name(full, count)).then(|| cursor.0 = rest)?;
        Some(index)
    })
}

impl Fields {
    fn read(&mut self, letter: char, count: usize, cursor: &mut Cursor, following: &[Item]) -> Option<()> {
        let widths = match (letter, count) {
            ('D', ..3) | (_, 1) => {
                // A field of no fixed width leaves the digits that the fixed ones right after it need.
                let width =
                    |item: &Item| if let Item::Field(_, count @ 2..) = *item { Some(count) } else { None };
                let digits = cursor.0.bytes().take_while(u8::is_ascii_digit).count();
                count..=digits.saturating_sub(following.iter().map_while(width).sum()).clamp(count, 9)
            }
            _ => count..=count,
        };
        match (letter, count) {
            ('y', 2) => self.year = 2000 + cursor.number(widths)?,
            ('y', _) => self.year = cursor.number(widths)?,
            ('M' | 'L', 3..) => self.month = read_name(cursor, &MONTHS, count)? + 1,
            ('M' | 'L', _) => self.month = cursor.number(widths)?,
            ('d', _) => self.day = cursor.number(widths)?,
            ('D', _) => self.day_of_year = Some(cursor.number(widths)?),
            ('a', _) => self.afternoon = read_name(cursor, &HALVES, count)? == 1,
            ('H', _) => self.hour = cursor.number(widths)?,
            ('k', _) => self.hour = cursor.number(widths).filter(|hour| (1..=24).contains(hour))? % 24,
            ('K', _) => self.hour = cursor.number(widths).filter(|&hour| hour < 12)?,
            ('h', _) => self.hour = cursor.number(widths).filter(|hour| (1..=12).contains(hour))? % 12,
            ('m', _) => self.minute = cursor.number(widths)?,
            ('s', _) => self.second = cursor.number(widths)?,
            ('S', _) => self.micros = cursor.fraction(1..=count)?,
            ('X', _) if cursor.skip('Z') => self.offset = Some(0),
            _ => {
                let length = cursor.0.bytes().skip(1).take_while(|byte| matches!(byte, b'0'..=b':')).count();
                let (offset, rest) = cursor.0.split_at_checked(1 + length)?;
                (self.offset, cursor.0) = (Some(offset_seconds(offset)?), rest);
            }
        }
        Some(())
    }

    fn resolve(self, zone: &Zone) -> Option<i64> {
        let date = Civil::new(self.year as i32, self.month, self.day)?;
        let days = match self.day_of_year {
            Some(day) => Some(date.days() - date.day_of_year() + day as i32)
                .filter(|&days| Civil::of(days).year == date.year)?,
            None => date.days(),
        };
        let hour = if self.afternoon && self.hour < 12 { self.hour + 12 } else { self.hour };
        let seconds = (hour < 24 && self.minute < 60 && self.second < 60)
            .then(|| (hour * 60 + self.minute) * 60 + self.second)?;
        let wall = midnight(days) + i64::from(seconds) * MICROS_PER_SECOND + i64::from(self.micros);
        self.offset.map_or(Some(wall), |offset| zone.to_wall(wall - i64::from(offset) * MICROS_PER_SECOND))
    }
}
