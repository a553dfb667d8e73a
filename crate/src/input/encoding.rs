//! Bytes become UTF-8: chardetng guesses, and encoding_rs decodes.

use std::io::{BufRead, BufReader};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::Stream;
use super::pass::ReadWith;

/// The bytes, from a file's first non-ASCII word on, that [`guess`] wants to see.
pub const WINDOW: usize = 32 << 10;

/// Of those, the bytes of lines with non-ASCII text that it uses.
const SAMPLE: usize = 4 << 10;

/// Stands for bytes that do not decode. It is never part of UTF-8, so its record is rejected.
const UNDECODABLE: u8 = 0xff;

pub fn guess(window: &[u8]) -> &'static Encoding {
    let (mut sample, mut balance) = (Vec::new(), 0);
    for line in window.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_ascii()) {
        // The window may end within a character.
        let is_utf8 = str::from_utf8(line)
            .map_or_else(|error| error.error_len().is_none() && window.len() >= WINDOW, |_| true);
        balance += if is_utf8 { 1 } else { -1 };
        sample.extend_from_slice(line);
        if sample.len() >= SAMPLE {
            break;
        }
    }
    // The library rules UTF-8 out at one bad byte, so one damaged line would garble all the others.
    if balance > 0 { UTF_8 } else { of_names(&sample) }
}

/// The encoding of a short text, such as the names in an archive.
pub fn of_names(text: &[u8]) -> &'static Encoding {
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
