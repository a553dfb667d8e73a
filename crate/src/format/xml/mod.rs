//! Any XML file of repeated elements, such as a Stack Exchange dump or an Apple Health export.

mod row;
mod walk;

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use walk::{Step, Walk};

use super::markup::{Kind, Token, tokens};
use super::{Columns, Format, Layout, Options, Parser, Rows};
use crate::error::{Error, Result};
use crate::input::{Cutter, Document, Head, in_file};

pub struct Xml;

impl Format for Xml {
    fn name(&self) -> &'static str {
        "xml"
    }

    fn columns(&self) -> Columns {
        Columns::PerRecord
    }

    /// A file that opens with a tag and closes one, and is not a web page. Chat logs open with `<name>` too.
    fn recognises(&self, head: &Head, options: &Options) -> bool {
        let mut tags = tokens(head.bytes).filter(|token| !token.name.is_empty());
        self.accepts(head, options)
            && tags.next().is_some_and(|root| {
                let is_page = head.bytes[root.name].eq_ignore_ascii_case(b"html");
                !is_page
                    && (root.kind == Kind::Empty
                        || tags.take(100).any(|tag| matches!(tag.kind, Kind::End | Kind::Empty)))
            })
    }

    fn accepts(&self, head: &Head, _: &Options) -> bool {
        head.bytes.trim_ascii_start().starts_with(b"<")
    }

    fn layout(&self, document: &mut Document, options: &Options) -> Result<Arc<dyn Layout>> {
        let head = document.head();
        let Some(row) = options.row.clone().or_else(|| most_repeated(head.bytes)) else {
            return Err(in_file(head.name, Error::input("it has no XML elements.")));
        };
        Ok(Arc::new(Outline::new(row, &String::from_utf8_lossy(head.bytes))))
    }
}

/// The name of the most repeated element; of those, the shallowest and then the first.
fn most_repeated(text: &[u8]) -> Option<String> {
    let (mut counts, mut depth) = (HashMap::<_, (usize, _)>::new(), 0_usize);
    for token in tokens(text) {
        if matches!(token.kind, Kind::Start | Kind::Empty) {
            counts.entry(&text[token.name]).or_insert((0, Reverse((depth, token.range.start)))).0 += 1;
        }
        depth = (depth + usize::from(token.kind == Kind::Start))
            .saturating_sub(usize::from(token.kind == Kind::End));
    }
    counts.into_iter().max_by_key(|(_, rank)| *rank).map(|(name, _)| String::from_utf8_lossy(name).into())
}

/// The layout of an XML file.
#[derive(Clone)]
struct Outline {
    row: String,
    /// Whether a row may hold an element of its own name. If not, one is taken for the next row.
    nests: bool,
    /// The fields of the first rows, in lower case.
    names: HashSet<String>,
}

impl Outline {
    fn new(row: String, head: &str) -> Self {
        let ends = tokens(head.as_bytes())
            .filter(|token| token.kind != Kind::Broken && head[token.name.clone()] == row);
        let kinds: Vec<_> = ends.map(|token| token.kind).collect();
        let nests = kinds.windows(3).any(|run| {
            matches!(run, [Kind::Start, Kind::End, Kind::End] | [Kind::Start, Kind::Empty, Kind::End])
        });
        let outline = Self { row, nests, names: HashSet::new() };
        let (mut walk, mut fields, mut names) =
            (Walk::new(&outline, &[], head.as_bytes()), row::Fields::default(), HashSet::new());
        while let Some(step) = walk.step().filter(|step| !matches!(step, Step::PastLimit(_))) {
            if matches!(step, Step::Row(_)) && fields.read(head, &walk.row).is_ok() {
                names.extend(fields.iter().map(|(name, _)| name.to_lowercase()));
            }
        }
        Self { names, ..outline }
    }
}

impl Layout for Outline {
    fn adapt(self: Arc<Self>, head: &Head) -> Option<Arc<dyn Layout>> {
        let is_row = |token: Token| head.bytes[token.name] == *self.row.as_bytes();
        let fits = Xml.accepts(head, &Options::default()) && tokens(head.bytes).any(is_row);
        fits.then_some(self)
    }

    fn decisions(&self) -> Vec<(&'static str, String)> {
        vec![("row", self.row.clone())]
    }

    fn cutter(&self) -> Box<dyn Cutter> {
        Box::new(BetweenRows { outline: self.clone(), context: Vec::new() })
    }

    fn parser(self: Arc<Self>) -> Box<dyn Parser> {
        Box::new(self)
    }
}

impl Parser for Arc<Outline> {
    fn parse(&mut self, rows: &mut Rows) -> Result<()> {
        row::parse(self, rows)
    }
}

struct BetweenRows {
    outline: Outline,
    context: Vec<u8>,
}

impl Cutter for BetweenRows {
    fn cut(&mut self, text: &[u8]) -> usize {
        let (mut walk, mut end) = (Walk::new(&self.outline, &self.context, text), 0);
        walk.may_go_on = true;
        while let Some(step) = walk.step() {
            match step {
                Step::Unfinished(_) => break,
                // The parser refuses the file on meeting this.
                Step::PastLimit(_) => return text.len(),
                // Text may go on.
                Step::Stray | Step::Aside if walk.at == text.len() => {}
                _ => end = walk.at,
            }
        }
        self.context = walk.ancestors.iter().flat_map(|(_, tag)| *tag).copied().collect();
        end
    }

    fn context(&self) -> Vec<u8> {
        self.context.clone()
    }
}
