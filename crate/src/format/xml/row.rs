//! Turns an XML element into a row: its attributes, its descendants and its ancestors' attributes.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashSet;
use quick_xml::escape::unescape;

use super::Outline;
use super::walk::{Step, Walk};
use crate::error::{Error, Result};
use crate::format::Rows;
use crate::format::keys::Keys;
use crate::format::markup::{Kind, Token, attributes};
use crate::input::limits;

/// The fields of one element, each with a name in `names`.
#[derive(Default)]
pub struct Fields<'a> {
    fields: Vec<(Range<usize>, Cow<'a, str>)>,
    names: String,
    /// The dotted path of each open descendant, in `names`, and its text so far.
    open: Vec<(Range<usize>, Cow<'a, str>)>,
}

impl<'a> Fields<'a> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields.iter().map(|(name, value)| (&self.names[name.clone()], &**value))
    }

    /// Reads the tokens of a well-nested element, or says what is wrong with it.
    pub fn read(&mut self, text: &'a str, tokens: &[Token]) -> Result<(), String> {
        self.fields.clear();
        self.names.clear();
        self.open.clear();
        for token in tokens {
            let (written, name) = (&text[token.range.clone()], &text[token.name.clone()]);
            match token.kind {
                Kind::Start | Kind::Empty => {
                    let path = self
                        .open
                        .last()
                        .map(|(parent, _)| parent.clone())
                        .map_or(0..0, |parent| self.name(parent, name));
                    for attribute in attributes(&text[token.attributes()]) {
                        let (name, value) = attribute?;
                        self.check_width()?;
                        if !is_declaration(name) {
                            let name = self.name(path.clone(), name);
                            self.fields.push((name, value));
                        }
                    }
                    self.check_width()?;
                    if token.kind == Kind::Start {
                        self.open.push((path, Cow::default()));
                    }
                }
                Kind::End => {
                    if let Some((path, value)) =
                        self.open.pop().filter(|(_, value)| !value.trim_ascii().is_empty())
                    {
                        let name = if path.is_empty() { self.name(path, name) } else { path };
                        self.fields.push((name, value));
                    }
                }
                Kind::Text => self.append(
                    unescape(written)
                        .map_err(|_| "Its text has an & that is not one of XML's own entities.")?,
                ),
                Kind::CData => self.append(written["<![CDATA[".len()..written.len() - "]]>".len()].into()),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_width(&self) -> Result<(), String> {
        let is_too_wide = self.fields.len() >= limits::COLUMNS || self.names.len() > limits::RECORD;
        if is_too_wide { Err(limits::too_many_fields()) } else { Ok(()) }
    }

    fn name(&mut self, parent: Range<usize>, name: &str) -> Range<usize> {
        let start = self.names.len();
        if !parent.is_empty() {
            self.names.extend_from_within(parent);
            self.names.push('.');
        }
        self.names.push_str(name);
        start..self.names.len()
    }

    fn append(&mut self, piece: Cow<'a, str>) {
        match self.open.last_mut() {
            Some((_, text)) if text.trim_ascii_start().is_empty() => *text = piece,
            Some((_, text)) => text.to_mut().push_str(&piece),
            None => {}
        }
    }
}

fn is_declaration(attribute: &str) -> bool {
    attribute == "xmlns" || attribute.starts_with("xmlns:") || attribute.starts_with("xsi:")
}

/// The attributes of the elements around the rows. One that a row has too is named `element.attribute`.
fn inherited(outline: &Outline, ancestors: &[(&[u8], &[u8])]) -> Result<Vec<(String, String)>, String> {
    let (mut fields, mut taken) = (Vec::new(), HashSet::new());
    for (element, tag) in ancestors.iter().rev() {
        let tag = str::from_utf8(tag).map_err(|_| "An element around it has bytes that are not text.")?;
        let (element, rest) = tag[1..tag.len() - 1].split_at(element.len());

        for attribute in attributes(rest) {
            let (name, value) =
                attribute.map_err(|why| format!("In the element {element} around it: {why}"))?;
            let is_taken = outline.names.contains(&name.to_lowercase()) || !taken.insert(name);
            if fields.len() >= limits::COLUMNS {
                return Err(limits::too_many_fields());
            }
            if !is_declaration(name) {
                fields.push((if is_taken { format!("{element}.{name}") } else { name.into() }, value.into()));
            }
        }
    }
    Ok(fields)
}

pub fn parse(outline: &Outline, rows: &mut Rows) -> Result<()> {
    let (chunk, text) = (rows.chunk, rows.chunk.text());
    let mut walk = Walk::new(outline, &chunk.place.context, text.as_bytes());
    let (mut keys, mut fields, mut around, mut is_cut_short) =
        (Keys::default(), Fields::default(), None, false);
    while let Some(step) = walk.step() {
        match step {
            Step::Row(range) if !rows.decodes(&range) => {}
            Step::Row(range) => {
                let around = around.get_or_insert_with(|| inherited(outline, &walk.ancestors));
                match fields.read(text, &walk.row).and(around.as_deref().map_err(Clone::clone)) {
                    Ok(around) => {
                        for (name, value) in
                            fields.iter().chain(around.iter().map(|(name, value)| (&**name, &**value)))
                        {
                            if let Some(cells) = keys.cells(rows, name) {
                                cells.push(value.trim_ascii());
                            }
                        }
                        rows.add(range.start, 1);
                    }
                    Err(reason) => rows.reject(range, &reason),
                }
            }
            Step::Damaged(ref range) | Step::Unfinished(ref range) => {
                is_cut_short = matches!(step, Step::Unfinished(_));
                rows.reject(range.clone(), "It is not well-formed XML, or is cut short.");
            }
            Step::Entered(range) if chunk.is_damaged(&range) => {
                let line = chunk.place.line + text[..range.start].matches('\n').count() as u64;
                return Err(Error::input(format!(
                    "the tag at line {line}, which is around rows, has bytes that are not text."
                )));
            }
            Step::Entered(_) | Step::Left => around = None,
            Step::Stray => rows.note("Texts and empty elements outside the rows, passed over"),
            Step::Aside => {}
            Step::PastLimit(why) => return Err(Error::input(why)),
        }
    }
    if chunk.place.is_last && !is_cut_short && !walk.ancestors.is_empty() {
        rows.reject(text.len()..text.len(), "The file ends before its elements do, so it was cut short.");
    }
    Ok(())
}
