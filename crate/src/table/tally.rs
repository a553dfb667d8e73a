//! What a scan's threads meet, in an order that does not depend on which of them met it.

use std::collections::BTreeMap;

use super::{Reading, Reject};
use crate::format::{Layout, Parsed, Room};

/// The files that one message names.
const NAMES: usize = 10;

#[derive(Default)]
pub struct Tally {
    files: u64,
    records: u64,
    rejected: u64,
    rejects: Vec<(u64, Reject)>,
    /// The bytes in each format, read or not.
    weights: BTreeMap<&'static str, u64>,
    counts: BTreeMap<&'static str, u64>,
    decisions: BTreeMap<(&'static str, String), Named>,
    /// By the reason.
    skipped: BTreeMap<String, Named>,
    warnings: BTreeMap<String, Named>,
}

/// A number of files, and the first of them by position.
#[derive(Default)]
struct Named {
    count: usize,
    first: Vec<(u64, String)>,
}

impl Named {
    fn add(&mut self, position: u64, name: &str) {
        self.count += 1;
        let index = self.first.partition_point(|(earlier, _)| *earlier <= position);
        if index < NAMES {
            self.first.insert(index, (position, name.into()));
            self.first.truncate(NAMES);
        }
    }

    fn list(&self, most: usize) -> String {
        let names: Vec<_> = self.first.iter().take(most).map(|(_, name)| name.clone()).collect();
        listed(&names, self.count)
    }
}

/// The first few of `count` names.
pub fn listed(names: &[String], count: usize) -> String {
    let shown = &names[..names.len().min(NAMES)];
    let more = if count > shown.len() { format!(" and {} more", count - shown.len()) } else { String::new() };
    shown.join(", ") + &more
}

impl Tally {
    pub fn add_file(&mut self, position: u64, name: &str, layout: &dyn Layout) {
        self.files += 1;
        if let Some(warning) = layout.warning() {
            self.warnings.entry(warning).or_default().add(position, name);
        }
        for (key, value) in layout.decisions() {
            self.decide(position, name, key, value);
        }
    }

    pub fn decide(&mut self, position: u64, name: &str, key: &'static str, value: String) {
        self.decisions.entry((key, value)).or_default().add(position, name);
    }

    pub fn weigh(&mut self, format: &'static str, bytes: u64) {
        let weight = self.weights.entry(format).or_default();
        *weight = weight.saturating_add(bytes);
    }

    /// A format that holds more bytes than this one.
    pub fn heavier_than(&self, format: &str) -> Option<&'static str> {
        let (heaviest, weight) = self.weights.iter().max_by_key(|(_, weight)| **weight)?;
        (Some(weight) > self.weights.get(format)).then_some(heaviest)
    }

    pub fn skip(&mut self, position: u64, name: &str, why: String) {
        self.skipped.entry(why).or_default().add(position, name);
    }

    pub fn add_chunk(&mut self, position: u64, parsed: &Parsed, rejects: &[Reject]) {
        self.records += parsed.records;
        self.rejected += parsed.rejected;
        for &(what, count) in &parsed.counts {
            *self.counts.entry(what).or_default() += count;
        }
        let index = self.rejects.partition_point(|(earlier, _)| *earlier < position);
        let kept = rejects.iter().take(Room::REPORT.rejects - index);
        self.rejects.splice(index..index, kept.map(|reject| (position, reject.clone())));
        self.rejects.truncate(Room::REPORT.rejects);
    }

    /// What was decided under this key for the earliest file.
    pub fn decision(&self, key: &str) -> Option<&str> {
        let values = self.decisions.iter().filter(|((known, _), _)| *known == key);
        values.min_by_key(|(_, named)| named.first[0].0).map(|((_, value), _)| value.as_str())
    }

    /// `encoding` stands in if no file was read to its end.
    pub fn reading(&self, format: &str, encoding: Option<&str>, bytes: u64) -> Reading {
        let mut notes = vec![format!("Format: {format}")];
        notes.extend(
            encoding.filter(|_| self.decision("encoding").is_none()).map(|name| format!("Encoding: {name}")),
        );
        let mut decisions: Vec<_> = self.decisions.iter().collect();
        decisions.sort_by_key(|((key, _), _)| *key != "encoding");
        for same_key in decisions.chunk_by(|((left, _), _), ((right, _), _)| left == right) {
            for ((key, value), named) in same_key.iter().take(NAMES) {
                let is_general =
                    same_key.len() == 1 && (*key == "encoding" || named.count as u64 == self.files);
                let files = if is_general { String::new() } else { format!(" ({})", named.list(1)) };
                let value = if value == "\t" { "tab".into() } else { value.replace(char::is_control, "␛") };
                notes.push(format!(
                    "{}{}: {value}{files}",
                    key[..1].to_uppercase(),
                    key[1..].replace('_', " ")
                ));
            }
        }
        notes.extend(self.counts.iter().map(|(what, count)| format!("{what}: {count}")));
        let warn = |(warning, named): (&String, &Named)| format!("{}: {warning}", named.list(NAMES));
        let skip = |(why, named): (&String, &Named)| format!("Skipped {}: {why}.", named.list(NAMES));
        Reading {
            files: self.files,
            bytes,
            records: self.records,
            rejected: self.rejected,
            rejects: self.rejects.iter().map(|(_, reject)| reject.clone()).collect(),
            notes,
            warnings: self.skipped.iter().map(skip).chain(self.warnings.iter().map(warn)).collect(),
        }
    }
}
