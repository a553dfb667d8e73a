//! What the threads of one pass over a table's files share, and the meters on what they read.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs::Encoding;

use super::chunk::Pool;
use super::{Stream, limits, zip};
use crate::error::{Code, Error};
use crate::job::Job;

pub struct Pass {
    pub job: Arc<Job>,
    /// The user's choice, if any.
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) pool: Arc<Pool>,
    pub(super) zip: zip::Shared,
    /// Only the starts of files are wanted, and they do not count as progress.
    pub(super) is_sampling: bool,
    read: AtomicU64,
    unpacked: AtomicU64,
}

impl Pass {
    pub fn new(job: &Arc<Job>, encoding: Option<&'static Encoding>, is_sampling: bool) -> Arc<Self> {
        Arc::new(Self {
            job: job.clone(),
            encoding,
            pool: Arc::default(),
            zip: zip::Shared::default(),
            is_sampling,
            read: AtomicU64::new(0),
            unpacked: AtomicU64::new(0),
        })
    }

    /// The stored bytes read so far.
    pub fn bytes(&self) -> u64 {
        self.read.load(Relaxed)
    }

    pub(super) fn count(&self, bytes: u64) {
        self.read.fetch_add(bytes, Relaxed);
        if !self.is_sampling {
            self.job.advance(bytes);
        }
    }

    /// Counts a stream's bytes as progress, and holds it to the size that its file was listed with.
    pub(super) fn stored(self: &Arc<Self>, mut stream: Stream, mut left: u64) -> Stream {
        let pass = self.clone();
        Box::new(ReadWith(move |buffer: &mut [u8]| {
            let count = stream.read(buffer)?;
            if count == 0 && left > 0 {
                return Err(changed());
            }
            left = left.checked_sub(count as u64).ok_or_else(changed)?;
            pass.count(count as u64);
            pass.job.check().map_err(io::Error::other)?;
            Ok(count)
        }))
    }

    /// Counts a decompressor's output against the limit on expansion, and words its failures.
    pub(super) fn unpacked(self: &Arc<Self>, mut decoder: impl Read + Send + 'static) -> Stream {
        let pass = self.clone();
        Box::new(ReadWith(move |buffer: &mut [u8]| {
            let count = decoder.read(buffer).map_err(damaged)?;
            pass.count_unpacked(count).map(|()| count)
        }))
    }

    /// The limit follows what has been read, so a large bomb is refused as soon as a small one.
    pub(super) fn count_unpacked(&self, bytes: usize) -> io::Result<()> {
        let limit = limits::expansion(self.bytes());
        if self.unpacked.fetch_add(bytes as u64, Relaxed) > limit {
            let limit = limit >> 20;
            return Err(refusal(format!(
                "it unpacks to more than the limit of {limit} MB. Unpack it first."
            )));
        }
        self.job.check().map_err(io::Error::other)
    }
}

/// A stream made of a function, which is never given an empty buffer: zero from it means the end.
pub(super) struct ReadWith<F>(pub F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() { Ok(0) } else { self.0(buffer) }
    }
}

/// A failure in our own words, which outer layers pass on unchanged.
pub(super) fn refusal(reason: impl Into<String>) -> io::Error {
    io::Error::other(Error::input(reason))
}

pub(super) fn changed() -> io::Error {
    refusal("it changed while it was being read. Work on a copy.")
}

pub(super) fn damaged(error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() || error.get_ref().is_some_and(|inner| inner.is::<Error>()) {
        error
    } else if error.kind() == ErrorKind::UnexpectedEof {
        refusal("the archive is cut short.")
    } else {
        refusal(format!("the archive is damaged or cut short ({error})."))
    }
}

/// A stream's failure as ours. Cancellation and the memory budget keep their codes.
pub(super) fn failure(name: &str, error: io::Error) -> Error {
    in_file(name, error.downcast().unwrap_or_else(|error| Error::input(error.to_string())))
}

/// The rest of a stream, within the limit on whole files and the memory budget.
pub(super) fn read_whole(stream: &mut dyn Read, bytes: &mut Vec<u8>, job: &Job) -> io::Result<()> {
    loop {
        let step = (bytes.len() / 2).max(1 << 16);
        job.reserve(step).map_err(io::Error::other)?;
        bytes.reserve_exact(step);
        if (&mut *stream).take(step as u64).read_to_end(bytes)? < step {
            return Ok(());
        }
        if bytes.len() > limits::WHOLE_FILE {
            let limit = limits::WHOLE_FILE >> 20;
            return Err(refusal(format!(
                "it has to be held whole, and is larger than the limit of {limit} MB."
            )));
        }
    }
}

/// Puts the file's name before a failure to read it.
pub fn in_file(name: &str, error: Error) -> Error {
    if error.code == Code::Input { Error::input(format!("Cannot read {name}: {error}")) } else { error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_stops_at_the_limit_that_the_bytes_read_allow() {
        let pass = Pass::new(&Arc::default(), None, false);
        io::copy(&mut pass.stored(Box::new(io::repeat(0).take(1 << 16)), 1 << 16), &mut io::sink()).unwrap();
        let mut endless = pass.unpacked(ReadWith(|buffer: &mut [u8]| Ok(buffer.len())));
        let error = io::copy(&mut endless, &mut io::sink()).unwrap_err();
        assert!(error.to_string().contains("more than the limit of 1149 MB"), "{error}");
    }
}
