//! The input is a sheet's rows. In a whole workbook, checksums would stop nearly every change.

#![no_main]

use std::io::{Cursor, Write};

const PARTS: [(&str, &str); 5] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="r" Target="xl/workbook.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="a" sheetId="1" r:id="r"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="r" Target="worksheets/a.xml" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
    ("xl/sharedStrings.xml", "<sst><si><t>name</t></si><si><t>a\"\nb</t></si><si><t>Total</t></si></sst>"),
    (
        "xl/styles.xml",
        r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="46"/></cellXfs></styleSheet>"#,
    ),
];

libfuzzer_sys::fuzz_target!(|rows: &[u8]| {
    let sheet = [b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat();
    let parts = PARTS.map(|(name, text)| (name, text.as_bytes()));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in parts.into_iter().chain([("xl/worksheets/a.xml", &sheet[..])]) {
        zip.start_file(name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    dropreduce_fuzz::read(zip.finish().unwrap().get_ref(), "format=xlsx");
});
