//! The formats whose files have a structure beyond their rows, so that one writer has to see them all.

pub mod arrow;
#[cfg(not(target_arch = "wasm32"))]
pub mod table;
#[cfg(feature = "xlsx")]
pub mod xlsx;

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use crate::batch::{Batch, Field};
use crate::error::Result;
use crate::lock::lock;

pub trait Document: Send {
    fn add(&mut self, batch: &Batch) -> Result<()>;

    fn end(&mut self) -> Result<()>;
}

pub type Open = fn(&[Field], Pipe) -> Result<Box<dyn Document>>;

/// Takes a document's bytes from a library that wants to own its writer.
#[derive(Clone, Default)]
pub struct Pipe(Arc<Mutex<Vec<u8>>>);

impl Pipe {
    pub fn take(&self) -> Vec<u8> {
        std::mem::take(&mut lock(&self.0))
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
