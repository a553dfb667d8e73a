use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::{CLEAN, TABLE, failure, read, read_files};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn zip_of(members: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn zip(bytes: &[u8]) -> Vec<u8> {
    zip_of(&[("__MACOSX/._inner", b"\0\x05\x16\x07"), ("inner", bytes)], SimpleFileOptions::default())
}

fn zip64(bytes: &[u8]) -> Vec<u8> {
    zip_of(
        &[("inner", bytes)],
        SimpleFileOptions::default().large_file(true).compression_method(zip::CompressionMethod::Stored),
    )
}

fn tar(bytes: &[u8]) -> Vec<u8> {
    tar_of(&[("_SUCCESS", b"done"), (&("long/".repeat(30) + "inner"), bytes)])
}

pub fn tar_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub type Pack = fn(&[u8]) -> Vec<u8>;
pub const PACKS: [Pack; 6] = [gzip, bzip2, zstd, zip, zip64, tar];

#[test]
fn any_container_opens_within_any_other() {
    for outer in PACKS {
        assert_eq!(read(outer(CLEAN.as_bytes()), "").table(), TABLE);
        for inner in PACKS {
            let outcome = read(outer(&inner(CLEAN.as_bytes())), "");
            assert_eq!((outcome.table().as_str(), outcome.warnings.len()), (TABLE, 0));
        }
    }
}

#[test]
fn every_member_of_a_compressed_file_is_read() {
    for pack in [gzip, bzip2, zstd] {
        assert_eq!(read([pack(b"name,n\nash,1\ne"), pack(b"lm,2\n")].concat(), "").table(), TABLE);
    }
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi";
    assert_eq!(read([skippable, &zstd(CLEAN.as_bytes())[..]].concat(), "").table(), TABLE);
}

#[test]
fn a_cut_or_damaged_archive_fails_the_run() {
    let text: String = (0..30_000_u64).map(|row| format!("{row},{}\n", row * row % 9973)).collect();
    for (index, pack) in PACKS.into_iter().enumerate() {
        let mut packed = pack(text.as_bytes());
        let message = failure(&packed[..packed.len() * 9 / 10], "");
        assert!(message.starts_with("Cannot read data") && message.contains("cut short"), "{message}");
        let late = packed.len() * 9 / 10;
        packed[late] ^= 1;
        // Tar alone has no checksum of its content.
        if index < 5 {
            assert!(failure(packed, "").contains("the archive is"));
        }
    }
}

#[test]
fn what_cannot_be_unpacked_is_refused_by_name() {
    assert!(failure(b"Rar!\x1a\x07\x01\0", "").contains("RAR"));
    assert!(failure(b"7z\xbc\xaf\x27\x1c\0\x04", "").contains("7z"));
    let mut locked = zip64(CLEAN.as_bytes());
    let directory = memchr::memmem::find(&locked, b"PK\x01\x02").unwrap();
    locked[directory + 8] |= 1;
    assert!(failure(locked, "").contains("encrypted"));
}

#[test]
fn a_zip_reads_like_its_folder_and_may_have_gbk_names() {
    let name = encoding_rs::GBK.encode("城市=北京市朝阳区/数据").0;
    let stand_in = "z".repeat(name.len());
    let mut packed = zip_of(&[(&stand_in, b"n\n2\n"), ("a", b"n\n1\n")], SimpleFileOptions::default());
    while let Some(at) = memchr::memmem::find(&packed, stand_in.as_bytes()) {
        packed[at..][..name.len()].copy_from_slice(&name);
    }
    assert_eq!(read(packed, "").table(), "n BIGINT|城市 STRING / 1|∅ / 2|北京市朝阳区");
}

/// A deflate stream with no long match is also a Deflate64 stream.
#[test]
fn a_zip_may_use_deflate64() {
    let mut packed = zip_of(&[("inner", CLEAN.as_bytes())], SimpleFileOptions::default());
    let directory = memchr::memmem::find(&packed, b"PK\x01\x02").unwrap();
    (packed[8], packed[directory + 10]) = (9, 9);
    assert_eq!(read(packed, "").table(), TABLE);
}

#[test]
fn zips_that_were_not_sampled_are_read_too() {
    let (packed, names) = (zip(CLEAN.as_bytes()), (0..30).map(|index| index.to_string()).collect::<Vec<_>>());
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), &packed[..])).collect();
    assert_eq!(read_files(&files, "").unwrap().records, 60);
}
