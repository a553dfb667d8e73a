use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const LOG: &str = r#"a - - [01/Mar/2024:10:59:59 +0800] "GET /b HTTP/1.1" 200 5 "-" "curl/8"
a - - [01/Mar/2024:11:00:00 +0800] "GET /b HTTP/1.1" 304 - "-" "curl/8"
b - - [01/Mar/2024:11:30:00 +0800] "GET /c HTTP/1.1" 404 7
- - - [02/Mar/2024:00:00:00 +0800] "GET /a HTTP/1.1" 200 -
"#;

#[track_caller]
fn run(recipe: &str, content: &str, options: &[&str]) -> Value {
    Sandbox::with(&[("data", content)]).values(&[&["run", recipe, "data"], options].concat())
}

#[test]
fn access_clean_counts_what_each_rule_drops() {
    let line = |ip, status, place| {
        format!("{ip} - - 2018-03-18 11:42:44 \"GET /a,b HTTP/1.1\" {status} 9 - Some Browser {place}\n")
    };
    let lines = [
        ("a", 200, "Lima -12.5 -77.25 30"),
        ("b", 400, "Lima 1 2 3"),
        ("-", 200, "Lima 1 2 3"),
        ("c", 200, "Lima - 2 3"),
        ("d", 200, "- - - -"),
    ];
    let sandbox =
        Sandbox::with(&[("log", &lines.map(|(ip, status, place)| line(ip, status, place)).concat())]);
    let kept = json!([{
        "ip": "a", "time": "2018-03-18 11:42:44", "request_url": "/a,b", "status": 200, "body_bytes": 9, "referer_url": null,
        "user_agent": "Some Browser", "province": "Lima", "latitude": -12.5, "longitude": -77.25, "age": 30,
    }]);
    assert_eq!(sandbox.rows(&["run", "access-clean", "log"]), kept);
    let ran = sandbox.run(&["run", "access-clean", "log"]);
    ran.says("succeeded removed 1 row").says("addressed removed 1 row").says("placed removed 2 rows");
}

#[test]
fn access_clean_asks_no_place_of_a_combined_log() {
    let statuses = |options| {
        run("access-clean", LOG, options)
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row[3].clone())
            .collect::<Value>()
    };
    assert_eq!(statuses(&[]), json!([200, 304]));
    assert_eq!(statuses(&["-p", "max_status=404"]), json!([200, 304, 404]));
}

#[test]
fn access_top_ranks_by_any_column() {
    assert_eq!(run("access-top", LOG, &[]), json!([["/b", 2, 1, 5], ["/a", 1, 0, 0], ["/c", 1, 1, 7]]));
    assert_eq!(run("access-top", LOG, &["-p", "by=status", "-p", "n=1"]), json!([[200, 2, 1, 5]]));
    assert_eq!(
        run("access-top", LOG, &["-p", "by=bytes", "-p", "n=2"]),
        json!([[null, 2, 1, 0], [5, 1, 1, 5]])
    );
    Sandbox::with(&[("log", LOG)])
        .run(&["run", "access-top", "log", "-p", "by=url` from input --"])
        .fails(2, "by");
}

#[test]
fn access_traffic_sums_each_period() {
    let hours = json!([
        ["2024-03-01 10:00:00", 1, 1, 5, 0],
        ["2024-03-01 11:00:00", 2, 2, 7, 1],
        ["2024-03-02 00:00:00", 1, 0, 0, 0]
    ]);
    assert_eq!(run("access-traffic", LOG, &[]), hours);
    assert_eq!(
        run("access-traffic", LOG, &["-p", "per=day"])[0],
        json!(["2024-03-01 00:00:00", 3, 2, 12, 1])
    );
}

#[test]
fn url_log_converts_what_it_can_and_keeps_every_row() {
    let log = "b|16909060|0|HTTP://Ann:pw@Shop.Example:8080/a?x=1|2&y=a b#top\n\
               a | -1 | 86399.5 | shop.example/go?to=http://other.example/\n\
               \n\
               b|4294967296|99999999999999|//[2001:db8::1]:80#a?b\n\
               \"c|x\n\
               |1.5||/only/a/path?\n";
    let rows = json!([
        [null, null, null, null, null],
        ["\"c", null, null, null, null],
        ["a", "255.255.255.255", "19700102075959", "shop.example", "to=http://other.example/"],
        ["b", "1.2.3.4", "19700101080000", "shop.example", "x=1|2&y=a b"],
        ["b", null, null, "2001:db8::1", null],
    ]);
    assert_eq!(run("url-log", log, &["--timezone", "+08:00"]), rows);
    assert_eq!(
        run("url-log", log, &["--timezone", "+08:00", "-p", r"match=OTHER\.|'|:8080"]),
        json!([rows[2], rows[3]])
    );
    Sandbox::with(&[("log", log)])
        .run(&["run", "url-log", "log", "-p", "match=("])
        .fails(2, "match cannot be");
    Sandbox::with(&[("log", "a\t1\t2\t/\n")]).run(&["run", "url-log", "log"]).fails(1, "account|numeric IP");
}

#[test]
fn url_log_is_the_same_however_it_was_saved() {
    let clean = "u1|16909060|0|a.example/?q=1|2\nu2|1|2|b.example/\nu3\n";
    for saved in [
        format!("Visits in May|||\n|||\n{clean}"),
        format!("sep=|\n# made by v1.2\n上网日志\naccount|ip|time|url\n{clean}```\n"),
        "\"u1\"|\"16909060\"|\"0\"|\"a.example/?q=1|2\"\nu2|1|2|\"b.example/\"\nu3|||\n".into(),
    ] {
        assert_eq!(run("url-log", &saved, &[]), run("url-log", clean, &[]), "{saved}");
    }
    assert_eq!(run("url-log", clean, &[])[2][0], "u3");
}

#[test]
fn url_log_is_offered_only_for_four_fields_between_bars() {
    let is_offered = |text| Sandbox::with(&[("t", text)]).run(&["inspect", "t"]).text().contains("url-log");
    assert!(is_offered("u1|1|2|a.example/\nu2|3|4|b.example/\n"));
    assert!(!is_offered("u1,1,2,a\nu2,3,4,b\n") && !is_offered("a|b|c|d\nu2|3|4|b\n"));
}

#[test]
fn clean_keeps_text_as_it_is_and_rows_in_order() {
    let table = "id,the `city`,note\n2,b,x, y|z\n1,\u{3000}\t,x\n03,a,\n2,b,x, y|z\n1.50,a,NULL\n";
    let (twice, blank_note, last) =
        (json!(["2", "b", "x, y|z"]), json!(["03", "a", null]), json!(["1.50", "a", "NULL"]));
    assert_eq!(run("clean", table, &[]), json!([twice, twice, last]));
    assert_eq!(
        run("clean", table, &["-p", "require=ID, the `city`", "-p", "distinct=true"]),
        json!([twice, blank_note, last])
    );
    Sandbox::with(&[("t", table)])
        .run(&["run", "clean", "t", "-p", "require=notes"])
        .fails(2, "Did you mean note?");
}

#[test]
fn clean_takes_thousands_of_columns() {
    let names: Vec<_> = (0..2000).map(|column| format!("v{column}")).collect();
    let table = format!("{}\n{ones}1\n{ones}\n", names.join(","), ones = "1,".repeat(1999));
    let text = Sandbox::with(&[("t", &table)]).run(&["run", "clean", "t"]).says("removed 1 row").text();
    assert_eq!(text.lines().count(), 2);
}

#[test]
fn dropped_rows_come_with_their_file_and_line() {
    let record = |start, end, channel| {
        let viewing = format!("<A s='10:{start}:00' e='10:{end}:00' sn='{channel}'/>");
        format!("<GHApp><WIC stbNum='1' date='2012-09-17'>{viewing}</WIC></GHApp>\n")
    };
    let tv = [record(10, 20, "a"), record(20, 30, ""), record(12, 15, "b"), record(20, 25, "a")].concat();
    for (recipe, content, parameters, line) in [
        ("access-clean", LOG, "dropped=succeeded", 3),
        ("access-clean", LOG, "dropped=addressed", 4),
        ("clean", "a,b\n1,2\n3,\n1,2\n", "dropped=filled", 3),
        ("clean", "a,b\n1,2\n3,\n1,2\n", "dropped=unrepeated distinct=true", 4),
        ("url-log", "a|1|2|x\nb|1|2|y\n", "dropped=matched match=x", 2),
        ("tv-top", &tv, "dropped=named", 2),
        ("tv-top", &tv, "dropped=once", 3),
        ("tv-top", &tv, "dropped=capped cap_minutes=5", 4),
    ] {
        let options: Vec<_> = parameters.split(' ').flat_map(|parameter| ["-p", parameter]).collect();
        let rows =
            Sandbox::with(&[("data", content)]).rows(&[&["run", recipe, "data"], &options[..]].concat());
        let origins = rows.as_array().unwrap().iter().map(|row| json!([row["_file"], row["_line"]]));
        assert_eq!(origins.collect::<Value>(), json!([["data", line]]), "{recipe} {parameters}");
    }
    let own = run("clean", "_file,_line,a\nf,7,\ng,8,x\n", &["-p", "dropped=filled"]);
    assert_eq!(own, json!([["f", "7", null]]));
}

#[test]
fn words_are_split_in_three_ways() {
    let text = "Don't,stop\tdon't\n\n北京大学 stop,2\n";
    assert_eq!(run("word-count", text, &["-p", "n=3"]), json!([["don't", 2], ["stop", 2], ["2", 1]]));
    assert_eq!(
        run("word-sort", text, &["-p", "split=space"]),
        json!([["Don't,stop"], ["don't"], ["stop,2"], ["北京大学"]])
    );
    assert_eq!(
        run("word-count", text, &["-p", "split=letters"]),
        json!([["stop", 2], ["t", 2], ["Don", 1], ["don", 1]])
    );
    assert_eq!(
        run("word-count", "我们喜欢北京，北京欢迎我们。", &["-p", "n=2"]),
        json!([["北京", 2], ["我们", 2]])
    );
}

#[test]
fn words_come_from_one_column_if_it_is_named() {
    let table = "id,title\n1,red fox\n2,\n3,red\n";
    assert_eq!(run("word-count", table, &["-p", "column=title"]), json!([["red", 2], ["fox", 1]]));
    assert_eq!(run("word-sort", table, &["-p", "column=id"]), json!([["1"], ["2"], ["3"]]));
}
