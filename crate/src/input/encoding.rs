//! Bytes become UTF-8: chardetng guesses, and encoding_rs decodes.

use std::io::{BufRead, BufReader};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::Stream;
use super::pass::ReadWith;

/// The bytes, from a file's first non-ASCII word on, that [`guess`] is shown: first a few, and then more.
pub const WINDOWS: [usize; 2] = [32 << 10, 1 << 20];

/// Of those, the bytes of lines with non-ASCII text that it uses.
const SAMPLE: usize = 4 << 10;

/// The lines that the library is asked about one by one.
const WITNESSES: usize = 16;

/// Stands for bytes that do not decode. It is never part of UTF-8, so its record is rejected.
const UNDECODABLE: u8 = 0xff;

/// The library's guess, unless it needs more text and `may_ask_more`.
///
/// The library rules a multi-byte encoding out at one bad byte, so one damaged line would garble the rest.
/// It is therefore first asked about single lines, and the few that its commonest such answer cannot decode
/// are left out of the question.
pub fn guess(window: &[u8], may_ask_more: bool) -> Option<&'static Encoding> {
    let lines = sample(window);
    let answers: Vec<_> = lines.iter().take(WITNESSES).map(|line| ask(line)).collect();
    let votes =
        |answer: &Encoding| (answers.iter().filter(|other| **other == answer).count(), answer == UTF_8);
    let commonest =
        answers.iter().filter(|answer| !answer.is_single_byte()).max_by_key(|answer| votes(answer));
    let decodes = |line: &&[u8]| {
        commonest.is_none_or(|encoding| {
            encoding.decode_without_bom_handling_and_without_replacement(line).is_some()
        })
    };
    let sound: Vec<_> = lines.iter().copied().filter(decodes).collect();
    // Text is seldom UTF-8 by chance, so for that a tie is enough.
    let are_most = 2 * sound.len() + usize::from(commonest == Some(&UTF_8)) > lines.len();
    let text = if are_most { sound } else { lines }.concat();
    let (encoding, is_little) = (ask(&text), answers.len() < WITNESSES && text.len() < SAMPLE / 2);
    (encoding == UTF_8 || !is_little || !may_ask_more).then_some(encoding)
}

/// The first lines with non-ASCII text. A long line counts as several, so that damage stays a small part.
fn sample(window: &[u8]) -> Vec<&[u8]> {
    let (mut length, mut total) = (0, 0);
    let lines = window.split_inclusive(|&byte| {
        // No encoding has a byte below the digits within a character.
        let is_end = matches!(byte, b'\n' | b'\r') || length >= 256 && byte < b'0';
        length = if is_end { 0 } else { length + 1 };
        is_end
    });
    let fits = |line: &&[u8]| {
        total += line.len();
        total - line.len() < SAMPLE
    };
    lines.filter(|line| !line.is_ascii()).take_while(fits).collect()
}

/// The library's guess at one text, which if it is long may end within a character.
pub fn ask(text: &[u8]) -> &'static Encoding {
    // The library would say the same, but only after scoring two dozen other encodings.
    if str::from_utf8(text).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(text, text.len() < SAMPLE);
    detector.guess(None, Utf8Detection::Allow)
}

pub fn decoded(stream: Stream, encoding: &'static Encoding) -> Stream {
    let mut stream = BufReader::with_capacity(64 << 10, stream);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    // The decoder needs room for a whole character, which a caller's buffer may lack.
    let (mut text, mut unread, mut has_ended) = (vec![0; 64 << 10], 0..0, false);
    Box::new(ReadWith(move |buffer: &mut [u8]| {
        while unread.is_empty() && !has_ended {
            let bytes = stream.fill_buf()?;
            let (is_last, room) = (bytes.is_empty(), text.len() - 1);
            let (result, read, written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut text[..room], is_last);
            stream.consume(read);
            text[written] = UNDECODABLE;
            unread = 0..written + usize::from(matches!(result, DecoderResult::Malformed(..)));
            has_ended = is_last && result == DecoderResult::InputEmpty;
        }
        let count = unread.len().min(buffer.len());
        buffer[..count].copy_from_slice(&text[unread.start..][..count]);
        unread.start += count;
        Ok(count)
    }))
}
