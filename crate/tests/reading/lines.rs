//! The hidden column `_line`.

use std::sync::Arc;

use arrow_array::{Int64Array, RecordBatch};
use arrow_ipc::writer::StreamWriter;
use rust_xlsxwriter::Workbook;

use crate::read;

#[test]
fn a_row_has_the_line_on_which_its_record_starts() {
    let viewing = "<A e='00:00:09' s='00:00:01' sn='y'/>";
    let record = |rows| format!("<GHApp><WIC stbNum='1' date='2012-09-17'>\n{rows}</WIC></GHApp>\n");
    let tv = [record(viewing.repeat(2)), record("<A/>".into()), record(format!("<!---->{viewing}"))].concat();
    let request = "a - - [01/Mar/2024:10:59:59 +0800] \"GET / HTTP/1.1\" 200 5\n";
    for (text, options, lines) in [
        ("Trees\n\nname,n\n\"ash\nwood\",1\n\nelm,2\nfir,3,x\noak\nyew,5", "", "4 7 9 10"),
        ("n\r\n1\r\n\r\n2\r\n3\r\n", "", "2 4 5"),
        ("a\r\rb", "format=text", "1 2 3"),
        ("{\"a\":1}\n\n{\"a\n{\"a\":2}\n", "", "1 4"),
        ("[\n{\"a\":\n1},{\"a\":2},\n{\"a\":3}]", "", "2 3 4"),
        ("<t>\n<r>\n<a>1</a></r><r a='2'/>\n<r a='&'/>\n<r a='3'/></t>", "", "2 3 5"),
        ("a\x011\n\nb\x012\n", "", "1 3"),
        (&tv, "", "1 1 5"),
        (&[request, "\n?\n", request].concat(), "", "1 4"),
    ] {
        assert_eq!(read(text, options).lines.join(" "), lines, "{text}");
    }
}

#[test]
fn a_workbook_has_the_rows_of_its_sheet() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, name, n) in [(1, "the\nname", "n"), (2, "a\n\nsh\n", "1"), (4, "elm", "2"), (5, "Total", "3")] {
        sheet.write_row(row, 1, [name, n]).unwrap();
    }
    let outcome = read(workbook.save_to_buffer().unwrap(), "");
    assert_eq!((outcome.lines.join(" ").as_str(), outcome.rejected_lines()), ("3 5", vec![6]));
}

#[test]
fn arrow_has_the_numbers_of_its_rows() {
    let batch = RecordBatch::try_from_iter([("n", Arc::new(Int64Array::from(vec![7, 8])) as _)]).unwrap();
    let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    (0..3).for_each(|_| writer.write(&batch).unwrap());
    assert_eq!(read(writer.into_inner().unwrap(), "").lines.join(" "), "1 2 3 4 5 6");
}

#[test]
fn a_column_of_that_name_stays_the_files_own() {
    assert_eq!(read("_line,n\n9,1\n", "").table(), "_line BIGINT|n BIGINT / 9|1");
}
