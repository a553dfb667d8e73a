//! Web access logs. Every layout, built in or pasted, is a [`Pattern`] of nginx's variables.

mod agent;
mod clock;
mod columns;
mod notation;
mod pattern;
mod record;
mod request;
mod search;
mod variable;

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use jiff::tz::TimeZone;

use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::batch::Field;
use crate::error::{Error, Result};
use crate::input::{Document, Head};
use agent::Agents;
use columns::{Builder, Origin};
use pattern::Pattern;
use record::Record;
use variable::slot;

static BUILT_IN: LazyLock<[Pattern; 3]> = LazyLock::new(Pattern::built_in);

pub struct Access;

impl Format for Access {
    fn name(&self) -> &'static str {
        "access"
    }

    fn columns(&self) -> Columns {
        Columns::Fixed
    }

    fn hides(&self, column: &str) -> bool {
        column == columns::LOCATED
    }

    fn recognises(&self, head: &Head, _: &Options) -> bool {
        BUILT_IN.iter().map(|pattern| matches(pattern, head)).sum::<usize>() * 2
            >= sample(head).count().max(1)
    }

    fn accepts(&self, head: &Head, options: &Options) -> bool {
        // A faulty log_format is left for `layout` to report.
        patterns(options).map_or(true, |patterns| patterns.iter().any(|pattern| matches(pattern, head) > 0))
    }

    fn refusal(&self, head: &Head, options: &Options) -> String {
        let line = sample(head).next().unwrap_or_default();
        let mismatch = patterns(options).ok().filter(|_| options.log_format.is_some()).and_then(|patterns| {
            let pattern = patterns.first()?;
            let mismatch =
                Record::new(pattern, TimeZone::UTC).read(pattern, pattern.required, line, 0..line.len());
            mismatch.err().map(|mismatch| mismatch.reason())
        });
        let advice = "Its layout is not known. Set the reading option log_format to the server's log_format or LogFormat";
        let line: String = String::from_utf8_lossy(line).chars().take(400).collect();
        format!(
            "it starts with this line:\n  {line}\n{}",
            mismatch.as_deref().unwrap_or(advice).trim_end_matches('.')
        )
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        let mut patterns = patterns(options)?;
        patterns.sort_by_cached_key(|pattern| Reverse(matches(pattern, &document.head())));
        Ok(Arc::new(Log { columns: columns::all(&patterns[0].extras), patterns }))
    }
}

fn patterns(options: &Options) -> Result<Vec<Pattern>, Error> {
    options
        .log_format
        .as_deref()
        .map_or_else(|| Ok(BUILT_IN.to_vec()), |format| Ok(vec![Pattern::pasted(format)?]))
}

/// The first lines that are not blank.
fn sample<'a>(head: &Head<'a>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    head.bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).take(40)
}

/// How many of the sampled lines a pattern reads.
fn matches(pattern: &Pattern, head: &Head) -> usize {
    let mut record = Record::new(pattern, TimeZone::UTC);
    sample(head).filter(|line| record.read(pattern, pattern.required, line, 0..line.len()).is_ok()).count()
}

struct Log {
    /// Tried in turn on each line, the file's usual one first.
    patterns: Vec<Pattern>,
    columns: Vec<(Field, Origin)>,
}

impl Layout for Log {
    fn adapt(self: Arc<Self>, head: &Head) -> Option<Arc<dyn Layout>> {
        (matches(&self.patterns[0], head) * 2 > sample(head).count()).then_some(self as _)
    }

    fn decisions(&self) -> Vec<(&'static str, String)> {
        vec![("log_format", self.patterns[0].name.into())]
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(LogParser { log: self, agents: Agents::default() })
    }
}

struct LogParser {
    log: Arc<Log>,
    agents: Agents,
}

/// A pattern, as far as a scan needs it.
struct Matcher<'a> {
    pattern: &'a Pattern,
    steps: usize,
    splits_request: bool,
    is_located: bool,
    record: Record,
}

impl<'a> Matcher<'a> {
    fn new(pattern: &'a Pattern, wanted: &[usize], zone: &TimeZone) -> Self {
        let last_wanted = pattern.steps.iter().rposition(|step| wanted.contains(&step.slot));
        Self {
            pattern,
            steps: last_wanted.map_or(0, |step| step + 1).max(pattern.required),
            splits_request: pattern.has(slot::REQUEST)
                && slot::OF_REQUEST.iter().any(|slot| wanted.contains(slot)),
            is_located: pattern.has(slot::PROVINCE),
            record: Record::new(pattern, zone.clone()),
        }
    }
}

impl Parser for LogParser {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        let (text, buffer) = (rows.chunk.text(), rows.chunk.buffer());
        let declare = |(field, origin): &(Field, Origin)| {
            Some((
                rows.typed(&field.name, field.ty.clone())?,
                field.ty.clone(),
                *origin,
                Builder::new(&field.ty, buffer),
            ))
        };
        let mut columns: Vec<_> = self.log.columns.iter().filter_map(declare).collect();
        let wanted: Vec<_> = columns.iter().map(|(_, _, origin, _)| origin.slot()).collect();
        let mut matchers: Vec<_> =
            self.log.patterns.iter().map(|pattern| Matcher::new(pattern, &wanted, rows.zone())).collect();

        rows.each_line(|rows, line| {
            let Some(trimmed) = trim(text.as_bytes(), line.clone()) else { return };
            let mut first_mismatch = None;
            for Matcher { pattern, steps, splits_request, is_located, record } in &mut matchers {
                if let Err(mismatch) = record.read(pattern, *steps, text.as_bytes(), trimmed.clone()) {
                    first_mismatch.get_or_insert(mismatch);
                    continue;
                }
                let values = &mut record.values;
                if *splits_request {
                    [values[slot::METHOD], values[slot::URL], values[slot::PROTOCOL]] =
                        request::split(text.as_bytes(), values[slot::REQUEST]);
                }
                for (_, _, origin, builder) in &mut columns {
                    builder.push(*origin, values[origin.slot()], text, *is_located, &mut self.agents);
                }
                return rows.add(line.start, 1);
            }
            rows.reject(line, &first_mismatch.map(|mismatch| mismatch.reason()).unwrap_or_default());
        });
        columns.into_iter().for_each(|(slot, ty, _, builder)| rows.set(slot, builder.finish(&ty)));
        Ok(())
    }
}

/// The line without the white space at its ends, unless that is all.
#[inline(always)]
fn trim(text: &[u8], line: Range<usize>) -> Option<Range<usize>> {
    let rest = text[line.clone()].trim_ascii_start();
    let start = line.end - rest.len();
    (!rest.is_empty()).then(|| start..start + rest.trim_ascii_end().len())
}
