use std::io::{self, BufReader, Cursor, Read};
use std::sync::Arc;

use hashbrown::HashSet;

use super::pass::{ReadWith, damaged, failure};
use super::signature::Signature;
use super::{Entry, Pass, Source, Stream, zip};
use crate::error::Result;

/// What a sample asks of a host at once: enough for a document's head and the guess at its encoding.
const SAMPLE: usize = 128 << 10;

/// What a decompressor reads at a time.
pub(super) const COMPRESSED_BLOCK: usize = 64 << 10;

/// Stored bytes that can be opened on their own: a host's file, or a member of a zip.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub size: u64,
    source: Arc<dyn Source>,
    entry: usize,
    member: Option<zip::Member>,
    /// If the item is an archive whose files belong to several tables, which of them are meant.
    pub(super) share: Option<Arc<Share>>,
}

/// Some of an archive's files, by name.
pub enum Share {
    Only(HashSet<String>),
    AllBut(HashSet<String>),
}

impl Share {
    pub(super) fn has(&self, name: &str) -> bool {
        match self {
            Self::Only(names) => names.contains(name),
            Self::AllBut(names) => !names.contains(name),
        }
    }
}

impl Item {
    /// The files of these sources, without those that are empty or that tools leave behind.
    pub fn list(sources: &[Arc<dyn Source>]) -> Vec<Self> {
        let mut items = Vec::new();
        for source in sources {
            for (entry, Entry { name, size }) in source.entries().iter().cloned().enumerate() {
                if size > 0 && !is_litter(&name) {
                    items.push(Self { name, size, source: source.clone(), entry, member: None, share: None });
                }
            }
        }
        items
    }

    pub fn narrowed(self, share: Share) -> Self {
        Self { share: Some(Arc::new(share)), ..self }
    }

    /// The members, if this is a host's zip file.
    pub fn members(&self) -> Result<Option<Vec<Self>>> {
        if self.member.is_some() {
            return Ok(None);
        }
        let failed = |error| failure(&self.name, error);
        let start = self.source.head(self.entry, SAMPLE).map_err(failed)?;
        let is_zip = Signature::of(&start) == Signature::Zip;
        is_zip.then(|| Self::within(self.source.clone(), self.entry).map_err(failed)).transpose()
    }

    /// The members of an entry that is a zip.
    pub(super) fn within(source: Arc<dyn Source>, entry: usize) -> io::Result<Vec<Self>> {
        let item = |(Entry { name, size }, member)| {
            let name = format!("{}/{name}", source.entries()[entry].name);
            Self { name, size, source: source.clone(), entry, member: Some(member), share: None }
        };
        let members = zip::list(&source, entry).map_err(damaged)?;
        Ok(members.into_iter().map(item).filter(|item| !is_litter(&item.name)).collect())
    }

    /// The indices of `items` in the order that is quickest to read: a zip's members as they lie in it.
    pub fn stored_order(items: &[Self]) -> Vec<usize> {
        let mut order: Vec<_> = (0..items.len()).collect();
        let is_same_file = |&left: &usize, &right: &usize| {
            items[left].entry == items[right].entry && Arc::ptr_eq(&items[left].source, &items[right].source)
        };
        for run in order.chunk_by_mut(is_same_file) {
            run.sort_by_key(|&index| items[index].member.as_ref().map(|member| member.offset));
        }
        order
    }

    /// Tells the hosts that these items are about to be read.
    pub fn announce(items: &[Self]) {
        for run in items.chunk_by(|left, right| Arc::ptr_eq(&left.source, &right.source)) {
            let entries: Vec<_> =
                run.iter().filter(|item| item.member.is_none()).map(|item| item.entry).collect();
            run[0].source.will_read(&entries);
        }
    }

    /// The content. `is_packed` says that the item lies in another, whose bytes have counted as progress.
    pub(super) fn open(&self, pass: &Arc<Pass>, is_packed: bool) -> io::Result<Stream> {
        let stored = match &self.member {
            Some(member) => member.stored(&self.source, self.entry, self.size, pass).map_err(damaged)?,
            None if pass.is_sampling => self.open_sample()?,
            None => self.open_at(0)?,
        };
        let stored = if is_packed { stored } else { pass.stored(stored, self.size) };
        match &self.member {
            Some(member) => member.unpack(BufReader::with_capacity(COMPRESSED_BLOCK, stored), pass),
            None => Ok(stored),
        }
    }

    pub(super) fn seeks_cheaply(&self) -> bool {
        self.member.is_none() && self.source.seeks_cheaply(self.entry)
    }

    /// The bytes of a host's file from `offset` on.
    pub(super) fn open_at(&self, offset: u64) -> io::Result<Stream> {
        self.source.open(self.entry, offset)
    }

    /// The file's start by the host's quick way. The rest is opened only if it is asked for.
    fn open_sample(&self) -> io::Result<Stream> {
        let head = self.source.head(self.entry, SAMPLE)?;
        let (item, offset, mut rest) = (self.clone(), head.len() as u64, None::<Stream>);
        Ok(Box::new(Cursor::new(head).chain(ReadWith(move |buffer: &mut [u8]| match &mut rest {
            Some(rest) => rest.read(buffer),
            None if offset >= item.size => Ok(0),
            None => rest.insert(item.open_at(offset)?).read(buffer),
        }))))
    }
}

/// Whether a file is one of those that Hadoop, macOS, Windows and Office leave beside data.
pub(super) fn is_litter(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    matches!(name, "_SUCCESS" | ".DS_Store" | "Thumbs.db" | "desktop.ini")
        || name.ends_with(".crc")
        || name.starts_with("._")
        || name.starts_with("~$")
        || path.split('/').any(|folder| folder == "__MACOSX")
}
