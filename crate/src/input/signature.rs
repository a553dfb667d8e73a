//! What a file's first bytes say that it is.

/// The bytes that [`Signature::of`] needs: one tar header.
pub const LENGTH: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Signature {
    Gzip,
    Bzip2,
    Zstd,
    Zip,
    Tar,
    /// An archive that we cannot open, by name.
    Refused(&'static str),
    /// No container.
    Plain,
}

impl Signature {
    pub fn of(start: &[u8]) -> Self {
        let start = &start[..start.len().min(LENGTH)];
        match start {
            [0x1f, 0x8b, 8, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] | [b'B', b'Z', b'h', _, 0x17, 0x72, ..] => {
                Self::Bzip2
            }
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [b'P', b'K', 3, 4, ..] if is_office_file(start) => Self::Plain,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [b'P', b'K', 7, 8, ..] => Self::Refused("split zip"),
            [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => Self::Refused("RAR"),
            [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => Self::Refused("7z"),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Refused("xz"),
            [4, 0x22, 0x4d, 0x18, ..] => Self::Refused("LZ4"),
            [0x89, b'L', b'Z', b'O', ..] => Self::Refused("LZO"),
            _ if matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) => Self::Tar,
            _ => Self::Plain,
        }
    }
}

/// A workbook is a zip too, but one file to its user. Its first member gives it away.
fn is_office_file(start: &[u8]) -> bool {
    let parts = ["[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype"];
    start.get(30..).is_some_and(|name| parts.iter().any(|part| name.starts_with(part.as_bytes())))
}

/// What a file that is not text is, in words that follow "it is".
pub fn binary_kind(start: &[u8]) -> Option<&'static str> {
    // Tabs, line ends, escapes and Hive's separators are at home in text; these are 7% of random bytes.
    let start = &start[..start.len().min(2048)];
    let controls = start.iter().map(|byte| u16::from(matches!(byte, 0 | 4..=7 | 14..=25))).sum::<u16>();
    match start {
        [b'P', b'K', 3, 4, ..] => Some("an office document"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Some("an old or password-protected Office file; save it as plain xlsx or CSV")
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => Some("a PDF"),
        [b'P', b'A', b'R', b'1', 0..=0x1f, ..] => Some("a Parquet file"),
        [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] | [0xff, 0xff, 0xff, 0xff, ..] => Some("an Arrow file"),
        _ if usize::from(controls) <= 1 + start.len() / 32 => None,
        [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..] => {
            Some("perhaps UTF-16 without a byte-order mark; set encoding to utf-16le or utf-16be")
        }
        _ => Some("not text"),
    }
}
