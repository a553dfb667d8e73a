//! The meaning of a TV record.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::reports::{Report, Reports};
use super::stations::Stations;
use crate::batch::MICROS_PER_SECOND;
use crate::format::cells::date;
use crate::format::markup::{Kind, attributes, tokens};
use crate::input::limits;

/// Why a record is rejected.
pub type Fault = String;

const CUT_SHORT: &str = "It is cut short.";

/// Adds the rows of one record. After a fault some of them may be left for the caller to take back.
pub fn read(record: &str, stations: &mut Stations, reports: &mut Reports) -> Result<(), Fault> {
    if !record.ends_with(super::END) {
        return Err(CUT_SHORT.into());
    }
    let (mut open, mut report) = (Vec::new(), None);
    for token in tokens(record.as_bytes()) {
        let name = &record[token.name.clone()];
        match (token.kind, open.len(), name) {
            (Kind::Start | Kind::Empty, 1, "WIC") => {
                report = Some(Heading::read(&record[token.attributes()])?.report(reports));
            }
            (Kind::Start | Kind::Empty, 2, "A") if report.is_some() => {
                let viewing = Viewing::read(&record[token.attributes()])?;
                reports.add_row(stations.add(&viewing), viewing.start, viewing.end);
            }
            (Kind::Start | Kind::Empty, _, "A") => {
                return Err("It has an A element that is not directly within WIC.".into());
            }
            (Kind::Start, limits::NESTING, _) => return Err(limits::too_deep()),
            (Kind::End, ..) if open.pop() == Some(name) => {}
            (Kind::End | Kind::Broken | Kind::Unfinished, ..) => {
                let written: String = record[token.range].chars().take(40).collect();
                return Err(format!("It is not well-formed XML: it goes wrong at {written}"));
            }
            _ => {}
        }
        open.extend((token.kind == Kind::Start).then_some(name));
        if let Some(report) = report.take_if(|_| open.len() <= 1) {
            reports.add(report);
        }
    }
    if open.is_empty() { Ok(()) } else { Err(CUT_SHORT.into()) }
}

/// The values of the named attributes, in the text after a tag's name.
fn values<'a, const N: usize>(tag: &'a str, names: [&str; N]) -> Result<[Option<Cow<'a, str>>; N], Fault> {
    let mut values = [const { None }; N];
    for attribute in attributes(tag) {
        let (name, value) = attribute?;
        if let Some(index) = names.iter().position(|known| *known == name)
            && values[index].replace(value).is_some()
        {
            return Err(format!("The attribute {name} is given twice."));
        }
    }
    Ok(values)
}

/// A `WIC` element's attributes.
pub struct Heading<'a> {
    pub viewer: Cow<'a, str>,
    pub card: Option<Cow<'a, str>>,
    pub written_date: Cow<'a, str>,
    date: i32,
}

impl<'a> Heading<'a> {
    pub fn read(tag: &'a str) -> Result<Self, Fault> {
        let [viewer, card, written_date] = values(tag, ["stbNum", "cardNum", "date"])?;
        let viewer = viewer.filter(|viewer| !viewer.trim().is_empty()).ok_or("It has no stbNum.")?;
        let written_date = written_date.ok_or("It has no date.")?;
        let moment = date::read(written_date.trim()).filter(|moment| moment.time.is_none());
        let date = moment.and_then(|moment| moment.days[0].filter(|_| moment.days[1] == moment.days[0]));
        let date =
            date.ok_or_else(|| format!("Its date \"{written_date}\" is not a date like 2012-09-17."))?;
        Ok(Self { viewer, card: card.filter(|card| !card.is_empty()), written_date, date })
    }

    fn report(&self, reports: &mut Reports) -> Report {
        let card = self.card.as_ref().map_or(0..0, |card| reports.keep(card));
        Report { viewer: reports.keep(&self.viewer), card, date: self.date }
    }
}

/// An `A` element's attributes.
pub struct Viewing<'a> {
    /// In seconds since midnight.
    pub start: u32,
    pub end: u32,
    /// The same two as written.
    pub times: [Cow<'a, str>; 2],
    pub channel: Option<Cow<'a, str>>,
    pub programme: Option<Cow<'a, str>>,
    /// `n`, `t` and `pi`.
    pub numbers: [Option<i64>; 3],
}

impl<'a> Viewing<'a> {
    pub fn read(tag: &'a str) -> Result<Self, Fault> {
        let [s, e, channel, programme, n, t, pi] = values(tag, ["s", "e", "sn", "p", "n", "t", "pi"])?;
        let (s, e) = s.zip(e).ok_or("An A element lacks s or e.")?;
        let time = |text: &str| {
            let seconds = date::read_time(text.trim()).map(|micros| (micros / MICROS_PER_SECOND) as u32);
            seconds.ok_or_else(|| format!("\"{text}\" is not a time like 23:51:45."))
        };
        let number = |text: Option<Cow<str>>| {
            let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
            text.map(|text| text.parse().map_err(|_| format!("\"{text}\" is not a whole number.")))
                .transpose()
        };
        let numbers = [number(n)?, number(t)?, number(pi)?];
        Ok(Self { start: time(&s)?, end: time(&e)?, times: [s, e], channel, programme, numbers })
    }
}

/// Percent-decodes text as UTF-8. Escapes that do not decode stay as written.
pub fn decode(written: &str, text: &mut String) {
    let bytes: Cow<[u8]> = percent_decode_str(written).into();
    let mut rest = written.as_bytes();
    // Each decoded byte came from an escape or from itself.
    let mut source_of = |decoded: usize| {
        let start = written.len() - rest.len();
        for _ in 0..decoded {
            let is_escape =
                matches!(rest, [b'%', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit());
            rest = &rest[if is_escape { 3 } else { 1 }..];
        }
        written.get(start..written.len() - rest.len()).unwrap_or_default()
    };
    text.clear();
    for piece in bytes.utf8_chunks() {
        source_of(piece.valid().len());
        text.push_str(piece.valid());
        text.push_str(source_of(piece.invalid().len()));
    }
}
