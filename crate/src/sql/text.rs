//! The text of a query: its tokens, their places, and quoting.

use std::ops::Range;

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Location, Span, Token, TokenWithSpan, Tokenizer, Word};

use super::dialect::Spark;
use super::too_complex;
use crate::error::{Error, Result};

const MAX_BYTES: usize = 1 << 20;
/// The parser makes a chain of operators into a tree as deep as the chain is long, which the stack must hold.
const MAX_CHAIN: usize = 4000;

pub fn quote_name(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

pub fn quote_text(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('\'', r"\'").replace('\n', r"\n").replace('\r', r"\r");
    // Spark puts a setting's value in place of `${name}`, even within quotes.
    format!("'{}'", escaped.replace("${", r"$\{"))
}

/// Tokens with Spark's escapes undone. Their places are byte offsets, which [`range`] reads.
pub fn tokens(text: &str) -> Result<Vec<TokenWithSpan>> {
    if text.len() > MAX_BYTES {
        return Err(Error::query("A query may be at most 1 MB long."));
    }
    let mut cursor = Cursor { rest: text.chars(), length: text.len(), location: Location::new(1, 1) };
    let raw =
        Tokenizer::new(&Spark, text).with_unescape(false).tokenize_with_location().map_err(|error| {
            let start = cursor.seek(error.location);
            Error::query(format!("{}.", error.message)).at(Some(start..start))
        })?;
    let mut tokens: Vec<TokenWithSpan> = Vec::new();
    for TokenWithSpan { token, span } in raw {
        let (mut start, end) = (cursor.seek(span.start), cursor.seek(span.end));
        let token = match token {
            Token::SingleQuotedString(body) | Token::DoubleQuotedString(body) => {
                let is_raw = |last: &mut TokenWithSpan| {
                    range(last.span).is_some_and(|at| matches!(&text[at], "r" | "R"))
                };
                let raw = tokens.pop_if(is_raw).is_some();
                let body = if raw { body } else { unescape(&body, text.as_bytes()[start] as char) };
                start -= usize::from(raw);
                Token::SingleQuotedString(body)
            }
            Token::Word(word) if word.quote_style.is_some() => {
                Token::make_word(&word.value.replace("``", "`"), Some('`'))
            }
            Token::Word(word) if word.value.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                digits_and_letters(&word.value).map_err(|error| error.at(Some(start..end)))?
            }
            // A column may be named top. The keyword is kept only to be refused by name.
            Token::Word(word)
                if word.keyword == Keyword::TOP
                    && !text[end..].trim_start().starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Token::Word(Word { keyword: Keyword::NoKeyword, ..word })
            }
            Token::Char(c) if !c.is_ascii() => {
                let advice =
                    "Outside quotes, SQL takes ASCII punctuation; a name that holds this needs `backticks`.";
                return Err(Error::query(format!("Unexpected {c}. {advice}")).at(Some(start..end)));
            }
            token => token,
        };
        let place = |offset: usize| Location::new(1, offset as u64 + 1);
        tokens.push(TokenWithSpan::at(token, place(start), place(end)));
    }
    check_chains(&tokens)?;
    Ok(tokens)
}

/// Digits that run into letters are a number with a type's suffix or else one name, never a number and its alias.
fn digits_and_letters(written: &str) -> Result<Token> {
    let suffix = written.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let digits = &written[..written.len() - suffix.len()];
    match &*suffix.to_ascii_uppercase() {
        "D" | "F" | "BD" if !digits.contains('.') => Ok(Token::Number(format!("{digits}.0"), false)),
        "D" | "F" | "BD" | "L" | "S" | "Y" => Ok(Token::Number(digits.into(), false)),
        _ if !digits.contains('.') => Ok(Token::make_word(written, None)),
        _ => Err(Error::query(format!(
            "{written} is neither a number nor a name. A name like this needs `backticks`."
        ))),
    }
}

pub fn range(span: Span) -> Option<Range<usize>> {
    Some(span.start.column.checked_sub(1)? as usize..span.end.column.checked_sub(1)? as usize)
}

struct Cursor<'a> {
    rest: std::str::Chars<'a>,
    length: usize,
    location: Location,
}

impl Cursor<'_> {
    fn seek(&mut self, to: Location) -> usize {
        while self.location < to {
            self.location = match self.rest.next() {
                Some('\n') => Location::new(self.location.line + 1, 1),
                Some(_) => Location::new(self.location.line, self.location.column + 1),
                None => break,
            };
        }
        self.length - self.rest.as_str().len()
    }
}

fn check_chains(tokens: &[TokenWithSpan]) -> Result<()> {
    // The tokens of the list item at each open bracket, and the set operators, whose chains span commas.
    let (mut open, mut current, mut set_operators) = (Vec::new(), 0, 0);
    for TokenWithSpan { token, .. } in tokens {
        match token {
            Token::Whitespace(_) => {}
            Token::LParen | Token::LBracket => open.push(current),
            Token::RParen | Token::RBracket => current = open.pop().unwrap_or(0) + 1,
            Token::Comma | Token::SemiColon => current = open.last().copied().unwrap_or(0),
            Token::Word(word) => match word.keyword {
                Keyword::UNION | Keyword::EXCEPT | Keyword::INTERSECT | Keyword::MINUS => set_operators += 4,
                Keyword::CASE => open.push(current),
                Keyword::END => current = open.pop().unwrap_or(current) + 1,
                Keyword::WHEN | Keyword::SELECT => current = open.last().copied().unwrap_or(0),
                _ => current += 1,
            },
            _ => current += 1,
        }
        if current.max(set_operators) > MAX_CHAIN {
            return Err(too_complex());
        }
    }
    Ok(())
}

fn unescape(body: &str, quote: char) -> String {
    // Half of a surrogate pair is no character, so the text is built as UTF-16.
    let (mut units, mut chars) = (Vec::new(), body.chars());
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let number = |digits: Range<usize>, radix| {
            let digits =
                rest.get(digits).filter(|digits| digits.chars().all(|digit| digit.is_digit(radix)))?;
            u32::from_str_radix(digits, radix).ok()
        };
        let code = match rest.as_bytes().first().filter(|_| c == '\\') {
            Some(b'u') => number(1..5, 16).map(|code| (code, 5)),
            Some(b'U') => number(1..9, 16).map(|code| (code, 9)),
            Some(b'0' | b'1') => number(0..3, 8).map(|code| (code, 3)),
            _ => None,
        };
        let c = match code {
            Some((code, length)) => {
                chars = rest[length..].chars();
                let Some(c) = char::from_u32(code) else {
                    units.push(code as u16);
                    continue;
                };
                c
            }
            None if c == quote => chars.next().unwrap_or(c),
            None if c == '\\' => match chars.next().unwrap_or(c) {
                '0' => '\0',
                'b' => '\u{8}',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'Z' => '\u{1a}',
                wildcard @ ('%' | '_') => {
                    units.push(u16::from(b'\\'));
                    wildcard
                }
                other => other,
            },
            None => c,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}

/// Adds the faulty line of `text` to an error's message, with the fault underlined.
pub fn underline(mut error: Error, text: &str) -> Error {
    /// The characters shown on each side, and of the fault itself.
    const CONTEXT: usize = 60;
    let Some(span) = error.span.clone().filter(|span| text.get(span.clone()).is_some()) else { return error };
    let before = text[..span.start].rsplit('\n').next().unwrap_or_default();
    let before: String = before.chars().skip(before.chars().count().saturating_sub(CONTEXT)).collect();
    let line = text[span.start..].lines().next().unwrap_or_default();
    let (fault, after) = line.split_at(span.len().min(line.len()));
    let [fault, after] = [fault, after].map(|part| part.chars().take(CONTEXT).collect::<String>());
    let width = unicode_width::UnicodeWidthStr::width;
    let shown = format!("{before}{fault}{after}").replace('\t', " ");
    let marks = " ".repeat(width(before.as_str())) + &"^".repeat(width(fault.as_str()).max(1));
    error.message = format!("{}\n  {shown}\n  {marks}", error.message);
    error
}
