//! Regular expressions in Java's dialect. Literals and character classes bypass the regex engine.

use std::ops::Range;

use memchr::memmem::Finder;
use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::byte_class::{ByteRange, each_byte, each_run};
use super::print;
use super::spans::Spans;
use super::texts::Located;
use crate::batch::Cell;
use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Pattern {
    pub regex: Regex,
    shortcut: Option<Shortcut>,
}

#[derive(Clone)]
enum Shortcut {
    Byte(Vec<ByteRange>),
    Run(Vec<ByteRange>),
    Literal(Box<Finder<'static>>),
}

impl Pattern {
    pub fn new(java: &str) -> Result<Self> {
        let refuse = |reason: &str| {
            let pattern = print::literal(Cell::Text(java));
            Error::query(format!("The regular expression {pattern} cannot be used: {reason}."))
        };
        let pattern = translate(java).map_err(refuse)?;
        let regex = Regex::new(&pattern).map_err(|error| {
            // The lines before the last draw the translated pattern, which is not what the user wrote.
            let error = error.to_string();
            refuse(
                error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.'),
            )
        })?;
        Ok(Self { regex, shortcut: regex_syntax::parse(&pattern).ok().as_ref().and_then(shortcut) })
    }

    /// Reports each match, as Java finds them: an empty one may follow another directly.
    #[inline(always)]
    pub fn each_match(&self, whole: Located, mut found: impl FnMut(Range<usize>)) {
        self.each_spans(whole, |spans| spans.for_each(&mut found));
    }

    /// The same matches, several at a time where they are found so.
    #[inline(always)]
    pub fn each_spans(&self, whole: Located, mut found: impl FnMut(Spans)) {
        let text = whole.text;
        match &self.shortcut {
            Some(Shortcut::Byte(class)) => each_byte(whole, class, found),
            Some(Shortcut::Run(class)) => each_run(whole, |window, _| window.find(class), found),
            Some(Shortcut::Literal(finder)) => {
                finder
                    .find_iter(text.as_bytes())
                    .for_each(|at| found((at..at + finder.needle().len()).into()));
            }
            None => {
                let mut from = 0;
                while from <= text.len()
                    && let Some(next) = self.regex.find_at(text, from)
                {
                    found(next.range().into());
                    from = next.end();
                    if next.is_empty() {
                        from += text[from..].chars().next().map_or(1, char::len_utf8);
                    }
                }
            }
        }
    }
}

fn shortcut(hir: &Hir) -> Option<Shortcut> {
    match hir.kind() {
        HirKind::Capture(group) => shortcut(&group.sub),
        HirKind::Repetition(run) if run.min == 1 && run.max.is_none() && run.greedy => {
            byte_class(&run.sub, true).map(Shortcut::Run)
        }
        HirKind::Literal(literal) if literal.0.len() > 1 => {
            Some(Shortcut::Literal(Box::new(Finder::new(&literal.0).into_owned())))
        }
        _ => byte_class(hir, false).map(Shortcut::Byte),
    }
}

/// A class of ASCII characters. In a run, where characters need not be told apart, it may hold all others too.
fn byte_class(hir: &Hir, run: bool) -> Option<Vec<ByteRange>> {
    match hir.kind() {
        HirKind::Literal(literal) if literal.0.len() == 1 => Some(vec![(literal.0[0]..=literal.0[0]).into()]),
        HirKind::Class(Class::Unicode(class)) => {
            let ranges = class.iter().map(|range| match (range.start(), range.end()) {
                (start, end) if end.is_ascii() => Some(start as u8..=end as u8),
                (start @ ..='\u{80}', char::MAX) if run => Some(start as u8..=u8::MAX),
                _ => None,
            });
            ranges.map(|range| range.map(ByteRange::from)).collect()
        }
        _ => None,
    }
}

const POSIX: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl",
    "XDigit", "Space",
];

/// Rewrites what means something else to the regex crate. Above all, Java's `\d`, `\w` and `\s` are ASCII.
fn translate(java: &str) -> Result<String, &'static str> {
    let (mut rust, mut rest) = (String::new(), java);
    let (mut depth, mut repeated, mut counting) = (0, false, false);
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '\\' => rest = translate_escape(rest, &mut rust)?,
            '[' => {
                depth += 1;
                let opening =
                    ["^]", "]", "^"].into_iter().find(|opening| rest.starts_with(opening)).unwrap_or("");
                rust.extend(["[", opening]);
                rest = &rest[opening.len()..];
            }
            // These would start a POSIX class or a set operation.
            ':' | '~' if depth > 0 => rust.extend(['\\', character]),
            '-' if depth > 0 && rust.ends_with(['-', ']']) => rust.push_str(r"\-"),
            '+' if repeated => return Err("possessive quantifiers are not supported"),
            _ => {
                depth -= i32::from(character == ']' && depth > 0);
                rust.push(character);
            }
        }
        repeated = depth == 0 && ("*+?".contains(character) || character == '}' && counting);
        counting = character == '{' || counting && matches!(character, '0'..='9' | ',');
    }
    // With this flag, `.` stops at a carriage return as well as at a line feed.
    Ok(format!("(?R){rust}"))
}

/// Translates the escape whose backslash precedes `java`, and returns what follows it.
fn translate_escape<'a>(java: &'a str, rust: &mut String) -> Result<&'a str, &'static str> {
    let letter = java.chars().next().ok_or("it ends in a backslash")?;
    let mut rest = &java[letter.len_utf8()..];
    let not = if letter.is_ascii_uppercase() { "^" } else { "" };
    match letter {
        'd' | 'D' => rust.extend(["[", not, "0-9]"]),
        'w' | 'W' => rust.extend(["[", not, "0-9A-Za-z_]"]),
        's' | 'S' => rust.extend(["[", not, r"\t-\r\x20]"]),
        'h' | 'H' => rust.extend(["[", not, r"\t\x20\xA0\u1680\u180e\u2000-\u200a\u202f\u205f\u3000]"]),
        'v' | 'V' => rust.extend(["[", not, r"\n-\r\x85\u2028\u2029]"]),
        'R' => rust.push_str(r"(?:\r\n|[\n-\r\x85\u2028\u2029])"),
        'e' => rust.push_str(r"\x1b"),
        'Q' => {
            let quoted;
            (quoted, rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            rust.push_str(&regex::escape(quoted));
        }
        '0' => {
            let digits = rest.bytes().take(3).take_while(|digit| (b'0'..b'8').contains(digit)).count();
            let code = u8::from_str_radix(&rest[..digits], 8).map_err(|_| "it has a bad octal escape")?;
            rust.push_str(&format!(r"\x{code:02x}"));
            rest = &rest[digits..];
        }
        'p' | 'P' | 'x' => match rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((name, after)) if POSIX.contains(&name) => {
                rust.extend(["[", not, "[:", &name.to_ascii_lowercase(), ":]]"]);
                rest = after;
            }
            Some((name, after)) => {
                rust.push_str(&format!("\\{letter}{{{name}}}"));
                rest = after;
            }
            None => rust.extend(['\\', letter]),
        },
        _ if letter.is_ascii_alphanumeric() => rust.extend(['\\', letter]),
        _ => rust.push_str(&format!(r"\x{{{:x}}}", u32::from(letter))),
    }
    Ok(rest)
}
