//! Zip. The library reads the directory; each member is then a stream of its own, for any thread to open.

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use flate2::CrcReader;
use zip::{CompressionMethod, ZipArchive};

use super::pass::{ReadWith, refusal};
use super::{Entry, Pass, Source, Stream, encoding, zstd};
use crate::lock::lock;

/// A member up to this size is copied out of a stream that it shares with its neighbours.
const SMALL: u64 = 4 << 20;

/// A zip file with a position. Opening a stream is slow in a browser, so a short seek forward reads on.
struct Seeker {
    source: Arc<dyn Source>,
    entry: usize,
    position: u64,
    /// The stream that is open, and where it stands.
    open: Option<(BufReader<Stream>, u64)>,
}

impl Seeker {
    fn new(source: &Arc<dyn Source>, entry: usize) -> Self {
        Self { source: source.clone(), entry, position: 0, open: None }
    }
}

impl Read for Seeker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_near = |(_, at): &(_, u64)| self.position.checked_sub(*at).is_some_and(|gap| gap <= SMALL);
        let (mut stream, at) = match self.open.take().filter(is_near) {
            Some(open) => open,
            None => (BufReader::new(self.source.open(self.entry, self.position)?), self.position),
        };
        io::copy(&mut (&mut stream).take(self.position - at), &mut io::sink())?;
        let count = stream.read(buffer)?;
        self.position += count as u64;
        self.open = Some((stream, self.position));
        Ok(count)
    }
}

impl Seek for Seeker {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.source.entries()[self.entry].size.checked_add_signed(step),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The stream that a pass's small members share.
#[derive(Default)]
pub struct Shared(Mutex<Option<Seeker>>);

#[derive(Clone)]
pub struct Member {
    pub offset: u64,
    method: CompressionMethod,
    is_encrypted: bool,
    crc: u32,
}

/// The files in a zip, in name order, with their sizes as stored.
pub fn list(source: &Arc<dyn Source>, entry: usize) -> io::Result<Vec<(Entry, Member)>> {
    let archive = ZipArchive::new(Seeker::new(source, entry))?;
    if archive.has_duplicate_names() {
        return Err(refusal("it holds several files of one name."));
    }
    let legacy = archive.file_names_raw().filter(|name| str::from_utf8(name).is_err());
    let legacy = encoding::ask(&legacy.collect::<Vec<_>>().join(&b'\n'));
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let file = archive.by_index_data(index)?;
        if file.is_file() && (file.size() > 0 || file.crc32() != 0) {
            let raw = file.name_raw();
            let name =
                str::from_utf8(raw).map_or_else(|_| legacy.decode_without_bom_handling(raw).0, Into::into);
            let (offset, method) = (file.header_start(), file.compression());
            let member = Member { offset, method, is_encrypted: file.encrypted(), crc: file.crc32() };
            members.push((Entry { name: name.replace('\\', "/"), size: file.compressed_size() }, member));
        }
    }
    members.sort_by(|(left, _), (right, _)| left.name.split('/').cmp(right.name.split('/')));
    Ok(members)
}

impl Member {
    /// The `size` bytes of the member as they are stored.
    pub fn stored(
        &self,
        source: &Arc<dyn Source>,
        entry: usize,
        size: u64,
        pass: &Pass,
    ) -> io::Result<Stream> {
        if self.is_encrypted {
            return Err(refusal("it is in an encrypted zip. Unpack it with its password first."));
        }
        if size > SMALL {
            let mut seeker = Seeker::new(source, entry);
            self.seek_data(&mut seeker)?;
            return Ok(Box::new(seeker.take(size)));
        }
        let mut shared = lock(&pass.zip.0);
        shared.take_if(|seeker| !Arc::ptr_eq(&seeker.source, source) || seeker.entry != entry);
        let seeker = shared.get_or_insert_with(|| Seeker::new(source, entry));
        self.seek_data(seeker)?;
        let mut bytes = vec![0; size as usize];
        seeker.read_exact(&mut bytes)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    /// Goes past the member's local header, which ends in the lengths of a name and an extra field.
    fn seek_data(&self, seeker: &mut Seeker) -> io::Result<()> {
        let mut header = [0; 30];
        seeker.position = self.offset;
        seeker.read_exact(&mut header)?;
        let [b'P', b'K', 3, 4, .., a, b, c, d] = header else {
            return Err(io::Error::other("a zip member has no header"));
        };
        seeker.position += u64::from(u16::from_le_bytes([a, b])) + u64::from(u16::from_le_bytes([c, d]));
        Ok(())
    }

    pub fn unpack(&self, stored: BufReader<Stream>, pass: &Arc<Pass>) -> io::Result<Stream> {
        let decoder: Stream = match self.method {
            CompressionMethod::STORE => Box::new(stored),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(stored)),
            CompressionMethod::DEFLATE64 => Box::new(deflate64::Deflate64Decoder::with_buffer(stored)),
            CompressionMethod::BZIP2 => Box::new(bzip2::bufread::BzDecoder::new(stored)),
            CompressionMethod::ZSTD => Box::new(zstd::decoder(stored)),
            _ => {
                return Err(refusal(
                    "its zip uses a rare compression method, such as LZMA. Unpack it first.",
                ));
            }
        };
        let (mut decoder, crc) = (CrcReader::new(decoder), self.crc);
        Ok(pass.unpacked(ReadWith(move |buffer: &mut [u8]| match decoder.read(buffer)? {
            0 if decoder.crc().sum() != crc => Err(io::Error::other("wrong checksum")),
            count => Ok(count),
        })))
    }
}
