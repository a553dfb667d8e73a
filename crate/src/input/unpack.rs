//! Takes the layers of archive and compression off an item.

use std::io::{self, BufReader, Cursor, Read};
use std::sync::Arc;
use std::vec;

use super::ahead::Ahead;
use super::item::{COMPRESSED_BLOCK, is_litter};
use super::pass::{damaged, failure, read_whole, refusal};
use super::signature::{self, Signature};
use super::tar::Tar;
use super::{Document, Entry, Item, Memory, Pass, Share, Stream, limits, zstd};
use crate::error::Result;

/// The documents in one item, in order. Each is good until the next is asked for.
pub struct Documents {
    pass: Arc<Pass>,
    share: Option<Arc<Share>>,
    /// For as long as the item may turn out to be a plain file.
    ahead: Option<Ahead>,
    /// The archives that are open, outermost first, each with the number of layers around its members.
    archives: Vec<(Archive, usize)>,
}

enum Archive {
    Items(vec::IntoIter<Item>),
    Tar(String, Tar),
}

impl Documents {
    pub fn new(item: &Item, pass: &Arc<Pass>) -> Self {
        Self {
            pass: pass.clone(),
            share: item.share.clone(),
            ahead: (item.seeks_cheaply() && !pass.is_sampling).then(|| Ahead::new(item.clone())),
            archives: vec![(Archive::Items(vec![item.clone()].into_iter()), 0)],
        }
    }

    /// Whether the latest document came out of an archive, which may hold more.
    pub fn is_in_archive(&self) -> bool {
        self.archives.len() > 1
    }

    pub fn next_document(&mut self) -> Result<Option<Document>> {
        while let Some((archive, depth)) = self.archives.last_mut() {
            let depth = *depth;
            let Some((entry, stream)) = archive.next(&self.pass, depth)? else {
                self.archives.pop();
                continue;
            };
            if depth > 0 {
                self.pass.count_unpacked(limits::MEMBER).map_err(|error| failure(&entry.name, error))?;
            }
            if is_litter(&entry.name) {
                continue;
            }
            match self.unwrap_layers(&entry.name, stream, depth) {
                Ok(Some(_)) if self.share.as_ref().is_some_and(|share| !share.has(&entry.name)) => {}
                Ok(Some(content)) => {
                    return Document::new(entry, content, self.ahead.take(), &self.pass).map(Some);
                }
                Ok(None) => {}
                Err(error) => return Err(failure(&entry.name, error)),
            }
        }
        Ok(None)
    }

    /// The content under any compression, or nothing if that is an archive, which is then open.
    fn unwrap_layers(&mut self, name: &str, mut stream: Stream, depth: usize) -> io::Result<Option<Stream>> {
        for depth in depth..=limits::ARCHIVE_DEPTH {
            let mut start = Vec::with_capacity(signature::LENGTH);
            (&mut stream).take(signature::LENGTH as u64).read_to_end(&mut start)?;
            let signature = Signature::of(&start);
            self.ahead.take_if(|_| signature != Signature::Plain);
            let mut whole: Stream = Box::new(Cursor::new(start).chain(stream));
            let buffered = |stream| BufReader::with_capacity(COMPRESSED_BLOCK, stream);
            stream = match signature {
                Signature::Plain => return Ok(Some(whole)),
                Signature::Gzip => self.pass.unpacked(flate2::bufread::MultiGzDecoder::new(buffered(whole))),
                Signature::Bzip2 => self.pass.unpacked(bzip2::bufread::MultiBzDecoder::new(buffered(whole))),
                Signature::Zstd => self.pass.unpacked(zstd::decoder(buffered(whole))),
                Signature::Tar => {
                    self.archives
                        .push((Archive::Tar(name.into(), Tar::new(Box::new(buffered(whole)))), depth + 1));
                    return Ok(None);
                }
                Signature::Zip => {
                    // A zip's directory is at its end, and this stream cannot seek.
                    let mut bytes = Vec::new();
                    read_whole(&mut whole, &mut bytes, &self.pass.job)?;
                    let members = Item::within(Arc::new(Memory::file(name, bytes)), 0)?;
                    self.archives.push((Archive::Items(members.into_iter()), depth + 1));
                    return Ok(None);
                }
                Signature::Refused(kind) => {
                    return Err(refusal(format!(
                        "{kind} archives are not supported. Unpack it, or use zip or gzip."
                    )));
                }
            };
        }
        Err(refusal(format!("it is packed more than {} layers deep.", limits::ARCHIVE_DEPTH)))
    }
}

impl Archive {
    fn next(&mut self, pass: &Arc<Pass>, depth: usize) -> Result<Option<(Entry, Stream)>> {
        match self {
            Self::Items(items) => {
                let Some(item) = items.next() else { return Ok(None) };
                let stream = item.open(pass, depth > 0).map_err(|error| failure(&item.name, error))?;
                Ok(Some((Entry { name: item.name, size: item.size }, stream)))
            }
            Self::Tar(name, tar) => {
                let member = tar.next().map_err(|error| failure(name, damaged(error)))?;
                let path = |inner: &str| format!("{name}/{}", inner.trim_start_matches("./"));
                Ok(member.map(|(entry, stream)| (Entry { name: path(&entry.name), ..entry }, stream)))
            }
        }
    }
}
