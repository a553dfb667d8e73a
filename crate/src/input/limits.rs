//! What input may ask of us. docs/formats.md states each of these.

use crate::error::{Error, Result};

/// The bytes of one record.
pub const RECORD: usize = 128 << 20;

/// How far a CSV field's closing quote may be from its opening one.
pub const QUOTED_FIELD: usize = 8 << 20;

pub const COLUMNS: usize = 16_384;

/// Levels of XML elements or JSON objects.
pub const NESTING: usize = 64;

/// Layers of archive and compression around a file.
pub const ARCHIVE_DEPTH: usize = 8;

/// A file that has to be held whole: a workbook, or a zip that is itself packed.
pub const WHOLE_FILE: usize = 1 << 30;

/// The bytes that `stored` bytes may unpack to. One layer of deflate reaches 1,032 to 1 at most.
pub fn expansion(stored: u64) -> u64 {
    stored.saturating_mul(2_000).saturating_add(1 << 30)
}

/// What a file within an archive counts for besides its bytes, since opening it takes time.
pub const MEMBER: usize = 8 << 10;

/// Why a record is rejected that could not fit any table.
pub fn too_many_fields() -> String {
    format!("It has more fields than the limit of {COLUMNS} columns.")
}

pub fn too_deep() -> String {
    format!("It is nested past the limit of {NESTING} levels.")
}

pub fn check_columns(count: usize) -> Result<()> {
    if count > COLUMNS {
        return Err(Error::input(format!("it brings the table past the limit of {COLUMNS} columns.")));
    }
    Ok(())
}
