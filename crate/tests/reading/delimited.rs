use crate::{TABLE, read};

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    for saved in [
        "name,n\nash,1\nelm,2",
        "name,n\r\nash,1\r\nelm,2\r\n",
        "name,n\rash,1\relm,2\r",
        "name,n\r\r\nash,1\r\r\nelm,2\r\r\n",
        "\u{feff}\"name\",\"n\"\n\"ash\",\"1\"\n\"elm\",\"2\"\n",
        "name\tn\nash\t1\nelm\t2\n",
        "name|n\nash|1\nelm|2\n",
        "sep=~\nname~n\nash~1\nelm~2\n",
        "name, n\nash, 1\nelm, 2\n",
        "name , n\n\"ash\" , 1\nelm , \"2\"\n",
        "  name   n\nash \t 1  \nelm 2\n",
        " name ,n\n\nash,1\n,\n   \nelm,2\n\n\n",
        "Tree survey\n\nname,n\nash,1\nelm,2\n",
        "Tree survey,\n,\nname,n\nash,1\nelm,2\n",
        "Exported:,today\n\nname,n\nash,1\nelm,2\n",
        "# made by a, b and c\nname,n\nash,1\nelm,2\n",
        "name,n\nash,1\n\u{feff}name,n\nelm,2\n",
        "Trees\nname,n\nash,1\nTrees\nname,n\nelm,2\n",
        "```csv\nname,n\nash,1\nelm,2\n```\n",
        "Trees,\nname,n\nash,1\nelm,2\n",
        "name,n\nash,1,,\nelm,2,\n",
    ] {
        let outcome = read(saved, "");
        assert_eq!((outcome.table().as_str(), outcome.rejects.len()), (TABLE, 0), "{saved:?}");
    }
    assert_eq!(read("name，n\nash，1\nelm，2\n", "delimiter=，").table(), TABLE);
}

#[test]
fn the_first_row_is_a_header_unless_it_is_like_the_others() {
    for (text, table) in [
        ("ash,1\nelm,2\n", "c1 STRING|c2 BIGINT / ash|1 / elm|2"),
        ("ash,007\nelm,008\n", "c1 STRING|c2 STRING / ash|007 / elm|008"),
        ("ash,tree\nelm,tree\n", "c1 STRING|c2 STRING / ash|tree / elm|tree"),
        ("name,kind\nelm,tree\n", "name STRING|kind STRING / elm|tree"),
        ("0,1\n5,6\n", "0 BIGINT|1 BIGINT / 5|6"),
        (",name\n0,ash\n1,elm\n", "c1 BIGINT|name STRING / 0|ash / 1|elm"),
        ("a,A,a\n1,2,3\n", "a BIGINT|A_2 BIGINT|a_3 BIGINT / 1|2|3"),
        ("7,,\n8,x,1\n9,y,2\n", "c1 BIGINT|c2 STRING|c3 BIGINT / 7|∅|∅ / 8|x|1 / 9|y|2"),
        ("n\n1\n2\n", "n BIGINT / 1 / 2"),
        ("name,n\n", "name STRING|n STRING"),
    ] {
        assert_eq!(read(text, "").table(), table, "{text:?}");
    }
    assert_eq!(read("a,b\n1,2\n", "header=false columns=x,y").table(), "x STRING|y STRING / a|b / 1|2");
}

#[test]
fn prose_and_application_logs_are_text() {
    for text in [
        "It was late, and dark.\nNobody came.\nThen, at last, a lamp.\n",
        "the river is wide\nthe boat is slow\n",
        "2024-03-01 10:00:00,123 INFO started\n2024-03-01 10:00:01,456 WARN slow\n",
        "<ann> hello\n<bo> hi there\n",
    ] {
        let outcome = read(text, "");
        assert_eq!(
            (outcome.format.as_str(), outcome.rows.concat()),
            ("text", text.lines().map(String::from).collect())
        );
    }
}

#[test]
fn groups_above_the_header_and_totals_below_the_rows_are_not_data() {
    let outcome = read("Tree,,Count\nid,name,n\n1,ash,1\n2,elm,2\nTotal,,3\n,,\n\n\n\n\n\n\n\n", "");
    assert_eq!(outcome.table(), "id BIGINT|name STRING|n BIGINT / 1|ash|1 / 2|elm|2");
    assert_eq!(outcome.rejected_lines(), [5]);
    assert_eq!(read("sex,n\nTotal,3\nF,1\nM,2\n", "").records, 3);
    assert_eq!(read("sex,year,n\nF,2020,1\nTotal,2020,3\nF,2021,2\nTotal,2021,4\n", "").records, 4);
    assert_eq!(read("name,kind,n\nash,a,1\nelm,b,2\n合计,-,3\n", "").rejected_lines(), [4]);
    assert_eq!(read("brand,n\nShell,1\nTotal,2\n", "totals=keep").rows[1], ["Total", "2"]);
}

#[test]
fn a_second_row_of_units_or_of_names_within_a_group_is_header() {
    let rows = "ash,1,5\nelm,2,6\n";
    for top in [
        "name,low,high\n,m,°C\n",
        "Trees\n\nname,low,high\n(text),-,[m]\n",
        "name,low,high\n,-,-\n",
        "name,height,\n,low,high\n",
        "tree,,\nname,low,high\n",
    ] {
        let outcome = read([top, rows, top].concat(), "");
        assert_eq!(outcome.table(), "name STRING|low BIGINT|high BIGINT / ash|1|5 / elm|2|6", "{top}");
    }
    for (second, options) in
        [("oak,none,none\n", ""), (",m,3\n", ""), (",-,NA\n", ""), (",m,m\n", "header=true")]
    {
        assert_eq!(read(["name,low,high\n", second, rows].concat(), options).records, 3, "{second}");
    }
}

#[test]
fn quotes() {
    assert_eq!(read("a,b\n1,\"x\ry\rz\rw\"\n", "").rows, [["1", "x\ry\rz\rw"]]);
    let outcome = read("a,b\n5\" nail,\"x\"\"y\"\nk,\"\"\n,k\n\"two\r\nlines\",\"p,q\"\n", "");
    assert_eq!(outcome.table(), "a STRING|b STRING / 5\" nail|x\"y / k| / ∅|k / two\r\nlines|p,q");
}

#[test]
fn a_stray_quote_costs_only_its_own_line() {
    let outcome = read("name,n\n\"oak,7\nash,1\n\"elm\",2\n\"fir,3\n", "");
    assert_eq!((outcome.table().as_str(), outcome.rejected_lines()), (TABLE, vec![2, 5]));
    assert_eq!(outcome.rejects[0].text, "\"oak,7");
}

#[test]
fn short_rows_are_padded_and_long_ones_rejected_or_kept() {
    let text = "id,job,note\n1,cook,a\n2,clerk\n3,nurse,x, y,\"z\"\n4,vet,b\n";
    let outcome = read(text, "");
    assert_eq!(outcome.table(), "id BIGINT|job STRING|note STRING / 1|cook|a / 2|clerk|∅ / 4|vet|b");
    assert_eq!(outcome.rejected_lines(), [4]);
    assert!(outcome.notes.contains(&"Short rows padded with NULL: 1".into()));
    assert_eq!(read(text, "overflow=last").rows[2], ["3", "nurse", "x, y,\"z\""]);
}

#[test]
fn a_header_may_be_longer_than_the_usual_sample() {
    let line = |cell: &dyn Fn(usize) -> String| (0..8_000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let outcome =
        read(line(&|index| format!("measurement_{index}")) + &line(&|index| format!("{}", index + 1)), "");
    assert_eq!(
        (outcome.columns[7_999].as_str(), outcome.rows[0][7_999].as_str()),
        ("measurement_7999 BIGINT", "8000")
    );
}
