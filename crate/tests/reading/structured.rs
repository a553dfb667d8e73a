//! JSON, XML and TV records.

use crate::{TABLE, failure, read, read_files};

#[test]
fn objects_and_elements_make_the_same_table() {
    for saved in [
        "{\"name\":\"ash\",\"n\":1}\r\n\r\n{\"n\": 2, \"NAME\": \"\\u0065lm\"}",
        "[{\"name\":\"ash\",\"n\":1},{\"name\":\"elm\",\"n\":2}]",
        "[\n {\"name\":\"ash\",\"n\":1},\n {\"name\":\"elm\",\"n\":2}\n]\n",
        "{\n \"name\": \"ash\",\n \"n\": 1\n}\n{\n \"name\": \"elm\",\n \"n\": 2\n}\n",
        "<?xml version=\"1.0\"?>\n<trees xmlns=\"t\"><!-- <tree n='9'/> --><tree name='ash' n=\"1\"/><tree n='2' name='&#101;lm'></tree></trees>",
        "<trees>\n<tree>\n <name>ash</name>\n <n>1</n>\n</tree><tree><name>e<![CDATA[l]]>m</name><n> 2 </n></tree></trees>",
    ] {
        let outcome = read(saved, "");
        assert_eq!((outcome.table().as_str(), outcome.rejects.len()), (TABLE, 0), "{saved}");
    }
}

#[test]
fn a_path_fills_in_only_for_records_that_lack_the_field() {
    let lines = b"{\"n\":1}\n{\"n\":2,\"dt\":8,\"_file\":0.5}\n{\"n\":3,\"dt\":null}\n{\"n\":4}\n";
    assert_eq!(
        read_files(&[("dt=7/a", lines)], "").unwrap().table(),
        "n BIGINT|dt BIGINT|_file STRING / 1|7|dt=7/a / 2|8|0.5 / 3|∅|dt=7/a / 4|7|dt=7/a"
    );
}

#[test]
fn json_as_python_and_people_write_it() {
    assert_eq!(read("{\"a\": NaN},\n{\"a\": -Infinity}\n", "").table(), "a DOUBLE / NaN / -inf");
    assert_eq!(read("// export\n[{\"a\": 1}]", "").table(), "a BIGINT / 1");
}

#[test]
fn json_values() {
    let text = r#"{"a":{"b":1},"id":"12","day":"2020-01-05","tags":["x",null],"mixed":[1],"s":"\ud83d\ude00\n\ud83d"}
{"a":{"c":true},"id":null,"tags":[],"mixed":2,"n":[1,2.5]}"#;
    let columns =
        "a.b BIGINT|id STRING|day DATE|tags ARRAY<STRING>|mixed STRING|s STRING|a.c BOOLEAN|n ARRAY<DOUBLE>";
    let rows = "1|12|2020-01-05|[x ∅]|[1]|😀\n\\ud83d|∅|∅ / ∅|∅|∅|[]|2|∅|true|[1.0 2.5]";
    assert_eq!(read(text, "").table(), format!("{columns} / {rows}"));
}

#[test]
fn a_damaged_record_leaves_its_neighbours() {
    for (text, line) in [
        ("{\"name\":\"ash\",\"n\":1}\n{\"name\":\"oa\n{\"name\":\"elm\",\"n\":2}\n", 2),
        ("[{\"name\":\"ash\",\"n\":1},\n{\"name\":\"oak\",\n{\"name\":\"elm\",\"n\":2}]", 2),
        ("[{\"name\":\"ash\",\"n\":1},\n{\"name\":\"elm\",\"n\":2}", 2),
        ("<t><r name='ash' n='1'/>\n<r name='oak n='7'/>\n<r name='elm' n='2'/></t>", 2),
        ("<t><r name='ash' n='1'/>\n<r><x>\n<r name='elm' n='2'/></t>", 2),
        ("<t><r name='ash' n='1'/>\n<r name='elm' n='2'/>\n", 3),
    ] {
        let outcome = read(text, "");
        assert_eq!((outcome.table().as_str(), outcome.rejected_lines()), (TABLE, vec![line]), "{text}");
    }
}

#[test]
fn an_xml_row_has_its_descendants_and_its_ancestors_attributes() {
    let text = "<all><shop id='a' city='Oslo'><sale id='1'><by at='x'>Ann</by><by>Bo</by></sale><sale id='2'/></shop>\
                <shop id='b'><sale id='3'>late</sale></shop></all>";
    let columns = "id BIGINT|by.at STRING|by STRING|by_2 STRING|shop.id STRING|city STRING|sale STRING";
    let rows = "1|x|Ann|Bo|a|Oslo|∅ / 2|∅|∅|∅|a|Oslo|∅ / 3|∅|∅|∅|b|∅|late";
    assert_eq!(read(text, "").table(), format!("{columns} / {rows}"));
    assert_eq!(read(text, "row=shop").records, 2);
}

const REPORT: &str = "<GHApp><WIC cardNum=\"7\" stbNum=\"007\" date=\"2012-09-17\">\
    <A e=\"23:59:00\" s=\"23:58:00\" n=\"1\" t=\"2\" pi=\"3\" p=\"%E6%96%B0+%E9%97(3) \" sn=\" A&amp;B%20\" />\
    <I s=\"23:59:30\"><URI><![CDATA[ui://menu]]></URI></I>\
    <A e=\"00:01:00\" s=\"23:59:00\" n=\"-1\" t=\"-1\" pi=\"-1\" p=\"\" sn=\" \" /></WIC></GHApp>\n";

#[test]
fn tv_columns() {
    for text in [REPORT.into(), REPORT.replace('"', "'").replace("><", ">\r\n  <")] {
        let rows: Vec<_> = read(text, "").rows.iter().map(|row| row.join("|")).collect();
        let first = "007|7|2012-09-17|A&B%20|新+%E9%97(3)|60|2012-09-16T23:59:00|2012-09-16T23:58:00|1|2|3";
        assert_eq!(
            rows,
            [first, "007|7|2012-09-17|∅|∅|120|2012-09-17T00:01:00|2012-09-16T23:59:00|-1|-1|-1"]
        );
    }
}

#[test]
fn tv_faults_are_rejected_with_their_lines() {
    let faults = [
        &REPORT[..200],
        "\nnoise\n",
        &REPORT.replace("00:01:00", "24:01:00"),
        &REPORT.replace("09-17", "09-31"),
    ];
    let outcome = read([REPORT, &faults.concat(), REPORT, "noise\n"].concat(), "");
    assert_eq!((outcome.records, outcome.rows.len(), outcome.rejected_lines()), (2, 4, vec![2, 4, 5, 7]));
    assert!(failure("no records here\n", "format=tv").contains("data (it holds no tv records)"));
    assert!(failure(&REPORT[..200], "").contains("data, line 1: It is cut short."));
}
