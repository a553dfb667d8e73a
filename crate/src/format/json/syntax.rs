//! Checks JSON and finds its values, which stay as written. serde_json is the oracle in tests; here it would
//! be several times slower, allocate for each string with an escape, and refuse the `NaN` that Python writes.

use std::fmt::Write;

use wide::u8x16;

use crate::format::simd::lanes;
use crate::input::limits;

pub enum Fault {
    /// At [`Scanner::at`].
    Syntax,
    TooDeep,
    TooWide,
}

/// A checked value as written.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub text: &'a str,
    has_escapes: bool,
}

pub struct Scanner<'a> {
    /// It may go on past `end`, which lets a search take 16 bytes at a time.
    text: &'a str,
    pub at: usize,
    end: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize, end: usize) -> Self {
        Self { text, at, end }
    }

    /// The next byte after any white space.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes()[..self.end].get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Result<(), Fault> {
        if self.eat(byte) { Ok(()) } else { Err(Fault::Syntax) }
    }

    /// Goes through an object or a list, calling `item` at the start of each member.
    #[inline(always)]
    pub fn each(
        &mut self,
        [open, close]: [u8; 2],
        depth: usize,
        mut item: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.expect(open)?;
        if depth >= limits::NESTING {
            return Err(Fault::TooDeep);
        }
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    /// A member's name and its colon.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Written<'a>, Fault> {
        self.expect(b'"')?;
        let key = self.string()?;
        self.expect(b':').map(|()| key)
    }

    #[inline(always)]
    pub fn value(&mut self, depth: usize) -> Result<Written<'a>, Fault> {
        if self.eat(b'"') {
            return self.string();
        }
        let start = self.at;
        match self.peek() {
            Some(b'0'..=b'9') => self.number()?,
            _ => self.other_value(depth)?,
        }
        Ok(Written { text: &self.text[start..self.at], has_escapes: false })
    }

    fn other_value(&mut self, depth: usize) -> Result<(), Fault> {
        match &self.text.as_bytes()[self.at..self.end] {
            [b'{', ..] => self.each(*b"{}", depth, |scanner| {
                scanner.key().and_then(|_| scanner.value(depth + 1)).map(drop)
            }),
            [b'[', ..] => self.each(*b"[]", depth, |scanner| scanner.value(depth + 1).map(drop)),
            [b'-', b'0'..=b'9', ..] => {
                self.at += 1;
                self.number()
            }
            rest => {
                let words = ["null", "true", "false", "NaN", "Infinity", "-Infinity"];
                self.at +=
                    words.iter().find(|word| rest.starts_with(word.as_bytes())).ok_or(Fault::Syntax)?.len();
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn number(&mut self) -> Result<(), Fault> {
        let text = &self.text.as_bytes()[..self.end];
        if text[self.at] == b'0' {
            self.at += 1
        } else {
            self.digits()?
        }
        if text.get(self.at) == Some(&b'.') {
            self.at += 1;
            self.digits()?;
        }
        if let [b'e' | b'E', rest @ ..] = &text[self.at..] {
            self.at += 1 + usize::from(matches!(rest, [b'+' | b'-', ..]));
            self.digits()?;
        }
        Ok(())
    }

    /// Passes one digit or more. A loop over them would be mispredicted at each number's end.
    #[inline(always)]
    fn digits(&mut self) -> Result<(), Fault> {
        let start = self.at;
        loop {
            let values = lanes(self.text.as_bytes(), self.at) - u8x16::splat(b'0');
            let count = values.min(u8x16::splat(9)).simd_eq(values).to_bitmask().trailing_ones() as usize;
            self.at = self.end.min(self.at + count);
            if count < 16 || self.at == self.end {
                return if self.at > start { Ok(()) } else { Err(Fault::Syntax) };
            }
        }
    }

    /// A string whose opening quote has just been passed.
    #[inline(always)]
    fn string(&mut self) -> Result<Written<'a>, Fault> {
        let (start, mut has_escapes) = (self.at - 1, false);
        while self.at < self.end {
            let bytes = lanes(self.text.as_bytes(), self.at);
            let marks = (bytes.simd_eq(u8x16::splat(b'"')) | bytes.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
            self.at += (marks | 1 << 16).trailing_zeros() as usize;
            if marks == 0 || self.at >= self.end {
                continue;
            }
            self.at += match &self.text.as_bytes()[self.at..self.end] {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(Written { text: &self.text[start..self.at], has_escapes });
                }
                [_, b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => 2,
                [_, b'u', a, b, c, d, ..] if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => 6,
                _ => return Err(Fault::Syntax),
            };
            has_escapes = true;
        }
        Err(Fault::Syntax)
    }
}

impl<'a> Written<'a> {
    /// A string's text, if it stands just so in the record.
    #[inline(always)]
    pub fn plain(self) -> Option<&'a str> {
        (!self.has_escapes).then(|| &self.text[1..self.text.len() - 1])
    }

    /// Appends a string's text. Half a surrogate pair is no character, so it stays an escape.
    pub fn unescape(self, text: &mut String) {
        let mut rest = &self.text[1..self.text.len() - 1];
        while let Some((plain, escape)) = rest.split_once('\\') {
            text.push_str(plain);
            rest = &rest[plain.len()..];
            if escape.starts_with('u') {
                let units = std::iter::from_fn(|| {
                    let unit = u16::from_str_radix(rest.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
                    rest = &rest[6..];
                    Some(unit)
                });
                for letter in char::decode_utf16(units) {
                    match letter {
                        Ok(letter) => text.push(letter),
                        Err(half) => drop(write!(text, "\\u{:04x}", half.unpaired_surrogate())),
                    }
                }
                continue;
            }
            text.push(match escape.as_bytes()[0] {
                b'b' => '\u{8}',
                b'f' => '\u{c}',
                b'n' => '\n',
                b'r' => '\r',
                b't' => '\t',
                itself => itself.into(),
            });
            rest = &escape[1..];
        }
        text.push_str(rest);
    }
}
