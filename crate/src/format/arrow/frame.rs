//! Finds where an IPC message ends.

use arrow_ipc::{Message, root_as_message};

pub const MAGIC: &[u8] = b"ARROW1\0\0";
/// What each message starts with, before the length of its metadata. A length of zero ends the stream.
pub const CONTINUATION: [u8; 4] = [0xff; 4];
pub const END: [u8; 8] = [0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0];

pub enum Frame<'a> {
    /// With where its body starts and ends.
    Message(Message<'a>, usize, usize),
    /// The magic word and the padding after it.
    Filler(usize),
    End,
    Partial,
    Damaged,
}

pub fn frame(bytes: &[u8]) -> Frame<'_> {
    let Some(prefix) = bytes.first_chunk::<8>() else { return Frame::Partial };
    let length = match *prefix {
        END => return Frame::End,
        [0xff, 0xff, 0xff, 0xff, length @ ..] => u32::from_le_bytes(length) as usize,
        _ if prefix == MAGIC || *prefix == [0; 8] => return Frame::Filler(8),
        _ => return Frame::Damaged,
    };
    let Some(metadata) = bytes[8..].get(..length) else { return Frame::Partial };
    let Ok(message) = root_as_message(metadata) else { return Frame::Damaged };
    match usize::try_from(message.bodyLength()).ok().and_then(|body| body.checked_add(8 + length)) {
        Some(end) if end <= bytes.len() => Frame::Message(message, 8 + length, end),
        Some(_) => Frame::Partial,
        None => Frame::Damaged,
    }
}
