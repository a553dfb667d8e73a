//! Matches one line against a pattern.

use std::ops::Range;

use jiff::tz::TimeZone;

use super::clock::Clock;
use super::pattern::{Pattern, Step};
use super::search::{find, word};
use super::variable::{Kind, slot};
use crate::format::cells::eight_digits;

/// A variable's value in the last line.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub is_present: bool,
    start: u32,
    end: u32,
    /// An integer, a time, or the bits of a decimal.
    pub number: i64,
}

impl Value {
    /// A lone `-` is absent.
    #[inline(always)]
    pub fn text(text: &[u8], range: Range<usize>) -> Self {
        let is_present = range.len() != 1 || text[range.start] != b'-';
        Self { is_present, start: range.start as u32, end: range.end as u32, number: 0 }
    }

    #[inline(always)]
    fn number(number: i64) -> Self {
        Self { is_present: true, number, ..Self::default() }
    }

    #[inline(always)]
    pub fn range(&self) -> Option<Range<usize>> {
        self.is_present.then_some(self.start as usize..self.end as usize)
    }
}

/// Where a line parts from its pattern: at a step, or before the first.
pub struct Mismatch<'a>(Option<&'a Step>);

impl Mismatch<'_> {
    pub fn reason(&self) -> String {
        match self.0 {
            Some(step) => format!("It does not fit the log's layout at ${}.", step.variable),
            None => "It does not start as the log's layout does.".into(),
        }
    }
}

pub struct Record {
    /// By slot.
    pub values: Vec<Value>,
    clock: Clock,
}

impl Record {
    pub fn new(pattern: &Pattern, zone: TimeZone) -> Self {
        Self { values: vec![Value::default(); slot::EXTRA + pattern.extras.len()], clock: Clock::new(zone) }
    }

    /// Takes the layout's first `steps` from a line, and at least those that it requires. Every value starts
    /// and ends beside an ASCII byte or a whole literal, so it is UTF-8 if the text is.
    #[inline(always)]
    pub fn read<'a>(
        &mut self,
        pattern: &'a Pattern,
        steps: usize,
        text: &[u8],
        line: Range<usize>,
    ) -> Result<(), Mismatch<'a>> {
        let Range { start, end: to } = line;
        if !pattern.prefix.is_at(text, start, to) {
            return Err(Mismatch(None));
        }
        // A number or a time that is read last must not be the start of something else.
        let runs_on =
            |step: &Step, end: usize| !step.kind.is_text() && end < to && !text[end].is_ascii_whitespace();
        let mut at = start + pattern.prefix.len();
        for (index, step) in pattern.steps[..steps].iter().enumerate() {
            if let Some(absent) = &step.plain {
                if absent.is_at(text, at, to) {
                    (self.values[step.slot].is_present, at) = (false, at + absent.len());
                    continue;
                }
                if step.slot != slot::USER
                    && let end = find(text, at, to, step.end.first())
                    && step.end.is_at(text, end, to)
                {
                    (self.values[step.slot], at) = (Value::text(text, at..end), end + step.end.len());
                    continue;
                }
            }
            let later = &pattern.steps[index + 1..];
            let Some((value, end)) = self.value(step, later, text, at, to) else {
                return Err(Mismatch(Some(step)));
            };
            self.values[step.slot] = value;
            if step.end.is_at(text, end, to) {
                at = end + step.end.len();
                continue;
            }
            // The last field may be cut short, and other fields may stand in place of an optional tail.
            if index + 1 < pattern.required || runs_on(step, end) {
                return Err(Mismatch(Some(step)));
            }
            later.iter().for_each(|step| self.values[step.slot] = Value::default());
            return Ok(());
        }
        match pattern.steps[..steps].last() {
            Some(last) if last.end.is_empty() && runs_on(last, at) => Err(Mismatch(Some(last))),
            _ => Ok(()),
        }
    }

    /// The value that starts at `at`, and where it ends.
    #[inline(always)]
    fn value(
        &mut self,
        step: &Step,
        later: &[Step],
        text: &[u8],
        at: usize,
        to: usize,
    ) -> Option<(Value, usize)> {
        let rest = &text[at..to];
        let (number, length) = match &step.kind {
            Kind::Text | Kind::List | Kind::Words => {
                let end = text_end(step, later, text, at, to);
                let is_shifted = step.slot == slot::USER && end - at > 1 && holds_fields(&text[at..end]);
                return (!is_shifted).then(|| (Value::text(text, at..end), end));
            }
            Kind::Integer => integer(text, at, to).or_else(|| absent(step, rest))?,
            Kind::Decimal => match fast_float2::parse_partial::<f64, _>(rest) {
                Ok((number, length)) => (Some(number.to_bits() as i64), length),
                Err(_) => absent(step, rest)?,
            },
            Kind::Time => self.clock.read(rest).map(|(time, length)| (Some(time), length))?,
            Kind::UnixTime(unit) => {
                let (count, length) =
                    fast_float2::parse_partial::<f64, _>(rest).ok().filter(|(count, _)| count.is_finite())?;
                (Some(self.clock.read_unix(count * unit)?), length)
            }
            Kind::PatternTime(pattern) => {
                Clock::read_pattern(pattern, rest).map(|(time, length)| (Some(time), length))?
            }
        };
        Some((number.map_or_else(Value::default, Value::number), at + length))
    }
}

#[inline(always)]
fn integer(text: &[u8], at: usize, to: usize) -> Option<(Option<i64>, usize)> {
    let (number, length) = eight_digits(&word(text, at).to_le_bytes());
    if (1..8).contains(&length) && length <= to - at {
        return Some((Some(number), length));
    }
    let length = text[at..to].iter().take_while(|byte| byte.is_ascii_digit()).count();
    Some((Some(str::from_utf8(&text[at..at + length]).ok()?.parse().ok()?), length))
}

/// A number that was logged as `-` or as nothing.
fn absent(step: &Step, text: &[u8]) -> Option<(Option<i64>, usize)> {
    match text {
        [b'-', ..] => Some((None, 1)),
        _ => (!step.end.is_empty() && text.starts_with(step.end.as_bytes())).then_some((None, 0)),
    }
}

/// Where text ends: at the first true occurrence of the literal after it, or else with the line.
#[inline(always)]
fn text_end(step: &Step, later: &[Step], text: &[u8], at: usize, to: usize) -> usize {
    if step.end.is_empty() {
        return if later.is_empty() { to } else { find(text, at, to, b'/') };
    } else if matches!(step.kind, Kind::Words) {
        return words_end(step, later, text, at, to).unwrap_or(to);
    }
    let mut end = find(text, at, to, step.end.first());
    while end < to && !ends_at(step, later.is_empty(), text, at..end, to) {
        end = find(text, end + 1, to, step.end.first());
    }
    end
}

/// Whether the byte after `value`, which is the first of the step's literal, really ends it.
#[inline(always)]
fn ends_at(step: &Step, is_last: bool, text: &[u8], value: Range<usize>, to: usize) -> bool {
    let (end, next) = (value.end, value.end + step.end.len());
    let is_within = match (step.end.first(), &text[value], &text[end..to]) {
        (b'"', value @ [.., b'\\'], _) => {
            value.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
        }
        (b' ', [.., b','] | [.., b' ', b':'], _) | (b' ', _, [_, b':', b' ', ..]) => {
            matches!(step.kind, Kind::List)
        }
        _ => false,
    };
    if is_within {
        false
    } else if !step.end.is_at(text, end, to) {
        step.end.first() == b'"' && end + 1 == to
    } else if step.before_number {
        next < to && matches!(text[next], b'0'..=b'9' | b'-')
    } else {
        // The quote that ends a layout is followed by nothing, or by fields that are not read.
        !is_last || next == to || text[next].is_ascii_whitespace()
    }
}

/// Where words end, found by counting the later fields back from the end of the line.
fn words_end(step: &Step, later: &[Step], text: &[u8], at: usize, to: usize) -> Option<usize> {
    let mut literals =
        later.iter().rev().chain([step]).map(|step| &step.end).filter(|literal| !literal.is_empty());
    literals.try_fold(to, |to, literal| {
        (at..to).rfind(|&at| text[at] == literal.first() && literal.is_at(text, at, to))
    })
}

/// A user's name may have spaces, but a lone `-` among them is another field: the line has more than the pattern.
fn holds_fields(user: &[u8]) -> bool {
    user.split(|&byte| byte == b' ').any(|word| word == b"-")
}
