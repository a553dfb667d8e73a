//! `words`: Unicode words in lower case, with Chinese segmented by jieba.

use std::cell::Cell;
use std::ops::Range;

use encoding_rs::Encoding;
use unicode_segmentation::UnicodeSegmentation;

use super::binding::Binding;
use super::byte_class::{ByteRange, Window, each_run};
use super::call::{Call, Operand, Rows};
use super::spans::take_lowest;
use super::texts::Parts;
use crate::batch::Type;
use crate::error::Result;

#[cfg(not(target_arch = "wasm32"))]
fn segmenter() -> Result<&'static jieba_rs::Jieba> {
    use jieba_rs::Jieba;
    static JIEBA: std::sync::LazyLock<Jieba> = std::sync::LazyLock::new(Jieba::new);
    Ok(&JIEBA)
}

#[cfg(target_arch = "wasm32")]
use fetched::segmenter;
#[cfg(target_arch = "wasm32")]
pub use fetched::set_dictionary_loader;

/// The dictionary is as large as the whole engine, so the host fetches it on first need.
#[cfg(target_arch = "wasm32")]
mod fetched {
    use std::sync::{Mutex, OnceLock};

    use jieba_rs::Jieba;

    use crate::error::{Error, Result};
    use crate::lock::lock;

    type Loader = fn() -> Result<Vec<u8>>;

    static LOADER: Mutex<Loader> =
        Mutex::new(|| Err(Error::input("The Chinese dictionary is not available.")));
    static JIEBA: OnceLock<Jieba> = OnceLock::new();

    /// `loader` returns jieba's dict.txt. It is called on one thread at a time, until it succeeds.
    pub fn set_dictionary_loader(loader: Loader) {
        *lock(&LOADER) = loader;
    }

    pub fn segmenter() -> Result<&'static Jieba> {
        if let Some(jieba) = JIEBA.get() {
            return Ok(jieba);
        }
        let loader = lock(&LOADER);
        if let Some(jieba) = JIEBA.get() {
            return Ok(jieba);
        }
        let damaged = |_| Error::input("The Chinese dictionary is damaged.");
        let jieba = Jieba::with_dict(&mut loader()?.as_slice()).map_err(damaged)?;
        Ok(JIEBA.get_or_init(|| jieba))
    }
}

fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

pub fn words(binding: Binding) -> Result<Call> {
    let ranges = [b'a'..=b'z', b'0'..=b'9', b' '..=b' '].map(ByteRange::from);
    binding.call(&[Type::String], Type::Array(Box::new(Type::String)), move |rows| {
        let ((array, all_ascii), mut failure) = (rows.texts(0).ascii_lowercase(), None);
        let words = Rows { operands: &[Operand { array, constant: false }], ..rows }.parts(|_, parts| {
            let mut rest = parts.whole;
            loop {
                let other = if all_ascii { None } else { first_stretch_beyond_ascii(rest.text) };
                parts.whole = rest.part(0..other.as_ref().map_or(rest.text.len(), |other| other.start));
                ascii_words(&ranges, parts);
                let Some(other) = other else { return Ok(()) };
                (parts.whole, rest) = (rest.part(other.clone()), rest.part(other.end..rest.text.len()));
                if failure.is_none() {
                    failure = any_words(parts).err();
                }
            }
        });
        failure.map_or(words, Err)
    })
}

/// The first letters that are not ASCII, from the space before them to the space after. No word crosses a space.
fn first_stretch_beyond_ascii(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let first = Some(Encoding::ascii_valid_up_to(bytes)).filter(|&first| first < bytes.len())?;
    let start = bytes[..first].iter().rposition(|&byte| byte == b' ').unwrap_or(0);
    Some(start..memchr::memchr(b' ', &bytes[first..]).map_or(bytes.len(), |length| first + length))
}

/// Unicode's rules, as they apply to ASCII: runs of word bytes, which one mark may join, as in `it's` or `3.5`.
#[inline]
fn ascii_words([letters, digits, space]: &[ByteRange; 3], parts: &mut Parts) {
    let (whole, has_underscore) = (parts.whole, Cell::new(false));
    let bytes = whole.text.as_bytes();
    let word_bytes = |window: &Window, start: usize| {
        let mut words = window.find(&[*letters, *digits]);
        let mut marks = window.within & !words & !window.find(&[*space]);
        while marks != 0 {
            let place = take_lowest(&mut marks);
            has_underscore.set(has_underscore.get() || bytes[start + place] == b'_');
            words |= u64::from(is_within_word(bytes, start + place)) << place;
        }
        words
    };
    each_run(whole, word_bytes, |words| match has_underscore.get() {
        true => words
            .filter(|word| bytes[word.clone()].iter().any(|&byte| byte != b'_'))
            .for_each(|word| parts.push(word)),
        // SAFETY: these are runs within the text, which is ASCII.
        false => unsafe { parts.extend(words) },
    });
}

#[inline]
fn is_within_word(text: &[u8], mark: usize) -> bool {
    text[mark] == b'_'
        || matches!(
            text.get(mark.wrapping_sub(1)..mark + 2),
            Some(
                [b'a'..=b'z', b'.' | b'\'' | b':', b'a'..=b'z']
                    | [b'0'..=b'9', b'.' | b'\'' | b',' | b';', b'0'..=b'9']
            )
        )
}

fn any_words(parts: &mut Parts) -> Result<()> {
    let (text, mut start) = (parts.whole.text, 0);
    let run = |start: usize, han: bool| -> Range<usize> {
        start
            ..text[start..]
                .find(|character| is_han(character) != han)
                .map_or(text.len(), |length| start + length)
    };
    while start < text.len() {
        let other = run(start, false);
        for (at, word) in text[other.clone()].unicode_word_indices() {
            if word.chars().all(|letter| letter.is_ascii() || letter.to_lowercase().eq([letter])) {
                parts.push(start + at..start + at + word.len());
            } else {
                parts.push_rewritten(&word.to_lowercase());
            }
        }
        let han = run(other.end, true);
        if !han.is_empty() {
            for token in segmenter()?.cut(&text[han.clone()], true) {
                parts.push(han.start + token.byte_start..han.start + token.byte_end);
            }
        }
        start = han.end;
    }
    Ok(())
}
