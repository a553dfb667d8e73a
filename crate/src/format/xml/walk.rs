//! Steps from row to row, keeping track of the elements around them. The cutter and the parser take the
//! same steps, so they agree on where a damaged row ends.

use std::ops::Range;

use super::Outline;
use crate::format::markup::{Kind, Token, ends_name, tokens};
use crate::input::limits;

pub enum Step {
    /// Its tokens are in [`Walk::row`].
    Row(Range<usize>),
    Damaged(Range<usize>),
    /// Like `Damaged`, but more text could change that.
    Unfinished(Range<usize>),
    /// A start tag outside the rows, and then its end.
    Entered(Range<usize>),
    Left,
    /// Text or an empty element outside the rows.
    Stray,
    Aside,
    PastLimit(String),
}

/// The tags and texts in one row: several for each column that a table may have.
const ROW_TOKENS: usize = 8 * limits::COLUMNS;

fn too_deep() -> Step {
    Step::PastLimit(format!("its elements are nested past the limit of {} levels.", limits::NESTING))
}

pub struct Walk<'a> {
    outline: &'a Outline,
    text: &'a [u8],
    pub at: usize,
    /// Whether more text may follow. If not, a tag that is unfinished is broken.
    pub may_go_on: bool,
    /// The name and the start tag of each open element outside the rows.
    pub ancestors: Vec<(&'a [u8], &'a [u8])>,
    pub row: Vec<Token>,
    /// The names of the open elements within the row.
    open: Vec<&'a [u8]>,
}

impl<'a> Walk<'a> {
    /// `context` is the start tags that are open before `text`.
    pub fn new(outline: &'a Outline, context: &'a [u8], text: &'a [u8]) -> Self {
        let ancestors = tokens(context).map(|tag| (&context[tag.name], &context[tag.range])).collect();
        Self { outline, text, at: 0, may_go_on: false, ancestors, row: Vec::new(), open: Vec::new() }
    }

    pub fn step(&mut self) -> Option<Step> {
        let token = Token::at(self.text, self.at)?;
        let (name, range) = (&self.text[token.name.clone()], token.range.clone());
        self.at = range.end;
        Some(match token.kind {
            Kind::Start | Kind::Empty if name == self.outline.row.as_bytes() => self.take_row(token),
            Kind::Start if self.ancestors.len() == limits::NESTING => too_deep(),
            Kind::Start => {
                self.ancestors.push((name, &self.text[range.clone()]));
                Step::Entered(range)
            }
            Kind::End => match self.ancestors.iter().rposition(|(open, _)| *open == name) {
                Some(depth) => {
                    self.ancestors.truncate(depth);
                    Step::Left
                }
                None => Step::Damaged(range),
            },
            Kind::Text if self.text[range.clone()].trim_ascii().is_empty() => Step::Aside,
            Kind::Text | Kind::CData | Kind::Empty => Step::Stray,
            Kind::Aside => Step::Aside,
            Kind::Broken => self.resume(range.start),
            Kind::Unfinished => Step::Unfinished(range),
        })
    }

    fn take_row(&mut self, mut token: Token) -> Step {
        let start = token.range.start;
        self.row.clear();
        self.open.clear();
        loop {
            let name = &self.text[token.name.clone()];
            let is_next_row =
                !self.open.is_empty() && !self.outline.nests && name == self.outline.row.as_bytes();
            match token.kind {
                Kind::Start | Kind::Empty if is_next_row => return self.resume(start),
                Kind::Start if self.open.len() == limits::NESTING => return too_deep(),
                _ if self.row.len() == ROW_TOKENS => {
                    let row = &self.outline.row;
                    return Step::PastLimit(format!(
                        "one {row} element has more than {ROW_TOKENS} parts. Name a smaller element with the reading option row."
                    ));
                }
                Kind::Start => self.open.push(name),
                Kind::End if self.open.pop() != Some(name) => return self.resume(start),
                Kind::Broken => return self.resume(start),
                Kind::Unfinished if !name.is_empty() && !self.may_go_on => return self.resume(start),
                _ => {}
            }
            self.at = token.range.end;
            self.row.push(token);
            if self.open.is_empty() {
                return Step::Row(start..self.at);
            }
            let Some(next) = Token::at(self.text, self.at) else { return Step::Unfinished(start..self.at) };
            token = next;
        }
    }

    /// Passes from a fault to the next row, or to the end of the element around the rows.
    fn resume(&mut self, start: usize) -> Step {
        let is_named = |text: &[u8], name: &[u8]| matches!(text.strip_prefix(name), Some(&[next, ..]) if ends_name(next));
        let resumes = |&at: &usize| match (&self.text[at + 1..], self.ancestors.last()) {
            ([b'/', rest @ ..], Some((parent, _))) => is_named(rest, parent),
            (rest, _) => is_named(rest, self.outline.row.as_bytes()),
        };
        let from = self.at;
        let end = memchr::memchr_iter(b'<', &self.text[from..]).map(|at| from + at).find(resumes);
        self.at = end.unwrap_or(self.text.len());
        if end.is_some() { Step::Damaged(start..self.at) } else { Step::Unfinished(start..self.at) }
    }
}
