//! Zstandard. The library decodes one frame and leaves its checksum to the caller; a file may hold many.

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::pass::ReadWith;

pub fn decoder(mut source: impl BufRead + Send) -> impl Read + Send {
    let mut frame = FrameDecoder::new();
    let mut is_in_frame = false;
    ReadWith(move |buffer: &mut [u8]| {
        loop {
            if !is_in_frame {
                if source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                is_in_frame = begin(&mut frame, &mut source)?;
            } else if frame.can_collect() > 0 {
                return frame.read(buffer);
            } else if !frame.is_finished() {
                frame
                    .decode_blocks(&mut source, BlockDecodingStrategy::UptoBlocks(1))
                    .map_err(io::Error::other)?;
            } else if frame
                .get_checksum_from_data()
                .is_some_and(|sum| Some(sum) != frame.get_calculated_checksum())
            {
                return Err(io::Error::other("wrong checksum"));
            } else {
                is_in_frame = false;
            }
        }
    })
}

/// Reads a frame's header. A skippable frame is passed over, and gives false.
fn begin(frame: &mut FrameDecoder, source: &mut impl Read) -> io::Result<bool> {
    match frame.init(&mut *source) {
        Ok(()) => Ok(true),
        Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
            let skipped = io::copy(&mut source.take(length.into()), &mut io::sink())?;
            if skipped == u64::from(length) { Ok(false) } else { Err(ErrorKind::UnexpectedEof.into()) }
        }
        Err(error) => Err(io::Error::other(error)),
    }
}
