//! Tar. The library's entries borrow their archive, and ours pass between threads, so this walks its headers.

use std::io::{self, ErrorKind, Read, Take};
use std::sync::{Arc, Mutex};

use tar::{EntryType, Header, PaxExtensions};

use super::pass::{ReadWith, damaged, refusal};
use super::{Entry, Stream, encoding};
use crate::lock::lock;

const BLOCK: u64 = 512;
const LONGEST_EXTENSION: u64 = 1 << 20;

pub struct Tar {
    /// Limited to what is left of the current member.
    stream: Arc<Mutex<Take<Stream>>>,
    padding: u64,
}

impl Tar {
    pub fn new(stream: Stream) -> Self {
        Self { stream: Arc::new(Mutex::new(stream.take(0))), padding: 0 }
    }

    /// The next file. Its stream is good until the next call.
    pub fn next(&mut self) -> io::Result<Option<(Entry, Stream)>> {
        let (mut long_name, mut long_size) = (None, None);
        while let Some(header) = self.header()? {
            let size = long_size.take().map_or_else(|| header.entry_size(), Ok)?;
            lock(&self.stream).set_limit(size);
            self.padding = size.wrapping_neg() % BLOCK;
            match header.entry_type() {
                EntryType::Regular | EntryType::Continuous => {
                    let name = long_name.unwrap_or_else(|| header.path_bytes().into_owned());
                    let name = encoding::ask(&name).decode_without_bom_handling(&name).0;
                    return Ok(Some((
                        Entry { name: name.trim_end_matches('\0').into(), size },
                        self.member(),
                    )));
                }
                EntryType::GNULongName => long_name = Some(self.extension()?),
                EntryType::XHeader => {
                    for field in PaxExtensions::new(&self.extension()?).flatten() {
                        match field.key_bytes() {
                            b"path" => long_name = Some(field.value_bytes().to_vec()),
                            b"size" => long_size = field.value().ok().and_then(|size| size.parse().ok()),
                            _ => {}
                        }
                    }
                }
                EntryType::GNUSparse => return Err(refusal("it holds a sparse file. Unpack it first.")),
                _ => long_name = None,
            }
        }
        Ok(None)
    }

    /// The next header. Zero blocks end an archive, but another may have been appended, and reading on to
    /// the end of the stream also lets a decompressor check its sum.
    fn header(&mut self) -> io::Result<Option<Header>> {
        io::copy(&mut self.member(), &mut io::sink())?;
        let mut stream = lock(&self.stream);
        let stream = stream.get_mut();
        stream.read_exact(&mut [0; BLOCK as usize][..self.padding as usize])?;
        let (mut block, mut has_ended) = (Vec::new(), false);
        while stream.take(BLOCK).read_to_end(&mut block)? > 0 && block.iter().all(|&byte| byte == 0) {
            block.clear();
            has_ended = true;
        }
        if block.len() < BLOCK as usize {
            return if has_ended && block.is_empty() {
                Ok(None)
            } else {
                Err(ErrorKind::UnexpectedEof.into())
            };
        }
        let header = Header::from_byte_slice(&block);
        let mut expected = header.clone();
        expected.set_cksum();
        match (header.cksum(), expected.cksum()) {
            (Ok(stated), Ok(expected)) if stated == expected => Ok(Some(header.clone())),
            _ => Err(io::Error::other("a tar header has a wrong checksum")),
        }
    }

    fn extension(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.member().take(LONGEST_EXTENSION).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn member(&self) -> Stream {
        let stream = self.stream.clone();
        Box::new(ReadWith(move |buffer: &mut [u8]| {
            let mut stream = lock(&stream);
            match stream.read(buffer)? {
                0 if stream.limit() > 0 => Err(damaged(ErrorKind::UnexpectedEof.into())),
                count => Ok(count),
            }
        }))
    }
}
