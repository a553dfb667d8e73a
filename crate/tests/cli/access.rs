use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const COMBINED: &str = r#"198.51.100.1 - ann [29/Feb/2024:23:59:58 +0800] "GET /a/b?x=1#top HTTP/1.1" 200 5 "https://shop.example/" "Mozilla/5.0 (Windows NT 10.0) Gecko/20100101 Firefox/120.0""#;
const LOCATED: &str = r#"198.51.100.2 - - 2018-03-18 11:42:44 "POST https://shop.example/c HTTP/1.1" 404 - - QQ Browser 8.0 山西 -37.5 112.25 57"#;

#[track_caller]
fn select(columns: &str, lines: &[&str], options: &[&str]) -> Value {
    let query = format!("select {columns} from input");
    Sandbox::with(&[("log", &lines.join("\n"))]).values(&[&["sql", &query, "log"], options].concat())
}

#[track_caller]
fn pasted(format: &str, columns: &str, line: &str) -> Value {
    select(columns, &[line], &["--read", &format!("log_format={format}")])[0].clone()
}

#[test]
fn combined_and_located_lines_fill_the_same_columns() {
    let rows = Sandbox::with(&[("log", &format!("{COMBINED}\r\n\r\n{LOCATED} \r\n"))]).rows(&[
        "sql",
        "select * from input",
        "log",
    ]);
    let combined = json!({
        "ip": "198.51.100.1", "user": "ann", "time": "2024-02-29 23:59:58", "method": "GET", "url": "/a/b?x=1#top",
        "path": "/a/b", "protocol": "HTTP/1.1", "status": 200, "bytes": 5, "referer": "https://shop.example/",
        "user_agent": "Mozilla/5.0 (Windows NT 10.0) Gecko/20100101 Firefox/120.0", "browser": "Firefox",
        "os": "Windows 10", "bot": false, "province": null, "latitude": null, "longitude": null, "age": null,
    });
    let located = json!({
        "ip": "198.51.100.2", "user": null, "time": "2018-03-18 11:42:44", "method": "POST",
        "url": "https://shop.example/c", "path": "/c", "protocol": "HTTP/1.1", "status": 404, "bytes": null,
        "referer": null, "user_agent": "QQ Browser 8.0", "browser": null, "os": null, "bot": false,
        "province": "山西", "latitude": -37.5, "longitude": 112.25, "age": 57,
    });
    assert_eq!(rows, json!([combined, located]));
}

#[test]
fn the_address_is_the_first_and_has_no_port() {
    for (logged, ip) in [
        ("host.example", json!("host.example")),
        ("198.51.100.1:5123", json!("198.51.100.1")),
        ("198.51.100.1, 203.0.113.9, 203.0.113.8", json!("198.51.100.1")),
        ("2001:db8::", json!("2001:db8::")),
        ("[2001:db8::1]:443", json!("2001:db8::1")),
        ("shop.example:443 198.51.100.3", json!("198.51.100.3")),
        ("-", Value::Null),
    ] {
        let line = format!(r#"{logged} - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5"#);
        assert_eq!(select("ip", &[&line], &[]), json!([[ip]]), "{logged}");
    }
}

#[test]
fn odd_requests_are_read() {
    for (request, parts) in [
        ("-", json!([null, null, null, null])),
        ("", json!([null, null, null, null])),
        ("GET /a b  HTTP/1.0", json!(["GET", "/a b", "/a b", "HTTP/1.0"])),
        ("GET /old", json!(["GET", "/old", "/old", null])),
        ("GET http://shop.example?q=/ HTTP/2", json!(["GET", "http://shop.example?q=/", "/", "HTTP/2"])),
        (r#"GET /\" 200 x HTTP/1.1"#, json!(["GET", r#"/\" 200 x"#, r#"/\" 200 x"#, "HTTP/1.1"])),
        (r#"GET /" HTTP/1.0"#, json!(["GET", "/\"", "/\"", "HTTP/1.0"])),
        (r"\x16\x03\\", json!([null, r"\x16\x03\\", r"\x16\x03\\", null])),
    ] {
        let line = format!(r#"h - john doe [01/Mar/2024:10:00:00 +0000] "{request}" 400 0"#);
        assert_eq!(select("method, url, path, protocol", &[&line], &[]), json!([parts]), "{request}");
    }
}

#[test]
fn the_tail_may_be_absent_cut_short_or_longer() {
    let tails = [
        r#" "r" "Googlebot/2.1 (+http://www.google.com/bot.html)""#,
        "",
        r#" "r" "cut sho"#,
        r#" "r""#,
        r#" "-" "a \"b\"" "203.0.113.9" 0.2"#,
        " 0.2",
    ];
    let lines =
        tails.map(|tail| format!(r#"h - - [01/Mar/2024:10:00:00 +0000] "GET / HTTP/1.1" 200 5{tail}"#));
    let expected = json!([
        ["r", "Googleb", true],
        [null, null, null],
        ["r", "cut sho", false],
        ["r", null, null],
        [null, r#"a \"b\""#, false],
        [null, null, null]
    ]);
    assert_eq!(
        select("referer, substr(user_agent, 1, 7), bot", &lines.each_ref().map(String::as_str), &[]),
        expected
    );
}

#[test]
fn a_damaged_line_is_rejected_whatever_the_query_uses() {
    let damaged = [
        (COMBINED.replace(" 200 ", " 2x0 "), "$status"),
        (COMBINED.replace(" 5 ", " 5k "), "$body_bytes_sent"),
        (COMBINED.replace(" 5 ", " 99999999999999999999 "), "$body_bytes_sent"),
        (COMBINED.replace("29/Feb", "30/Feb"), "$time_local"),
        (COMBINED.replace("23:59", "24:59"), "$time_local"),
        (COMBINED[..60].into(), "$request"),
        (format!("Mar 1 10:00:00 web nginx: {COMBINED}"), "$remote_user"),
    ];
    let log: String = damaged.iter().map(|(line, _)| format!("{COMBINED}\n{line}\n{COMBINED}\n")).collect();
    let sandbox = Sandbox::with(&[("log", &log)]);
    for query in ["select count(*) from input", "select count(user_agent) from input"] {
        assert_eq!(sandbox.values(&["sql", query, "log", "--rejects", "bad"]), json!([[14]]));
        let rejects = sandbox.read("bad");
        assert_eq!(rejects.lines().count(), damaged.len());
        rejects
            .lines()
            .zip(&damaged)
            .for_each(|(reject, (_, field))| assert!(reject.contains(field), "{reject}"));
    }
}

#[test]
fn an_nginx_format_is_taken_bare_or_as_pasted() {
    let line = r#"2024-03-01T10:00:00+08:00|10.0.0.1|"203.0.113.9, 10.0.0.2"|GET https://shop.example/a?b 0.25 0.1, 0.2 : 0.3 502"#;
    let bare = r#"$time_iso8601|$remote_addr|"$http_x_forwarded_for"|$request_method $scheme://$host$request_uri ${request_time} $upstream_response_time $status"#;
    let directive = format!("log_format main escape=default '{}'\n    '{}';", &bare[..14], &bare[14..]);
    let columns =
        "time, ip, http_x_forwarded_for, method, host, path, request_time, upstream_response_time, status";
    let row = json!([
        "2024-03-01 10:00:00",
        "10.0.0.1",
        "203.0.113.9, 10.0.0.2",
        "GET",
        "shop.example",
        "/a",
        0.25,
        "0.1, 0.2 : 0.3",
        502
    ]);
    assert_eq!([pasted(bare, columns, line), pasted(&directive, columns, line)], [row.clone(), row]);
    assert_eq!(
        pasted(r#""$http_x_forwarded_for" "$msec""#, "ip, time", r#""a, b" "60.5""#),
        json!(["a", "1970-01-01 00:01:00.5"])
    );
}

#[test]
fn an_apache_format_is_taken_bare_or_as_pasted() {
    let combined = r#"LogFormat "%h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-agent}i\"" combined"#;
    assert_eq!(pasted(combined, "*", COMBINED), select("*", &[COMBINED], &[])[0]);
    let custom = r"%{%d.%m.%Y %H:%M}t\t%a\t%m %U%q\t%D\t100%%\t%{X-Trace}i";
    let row = pasted(
        custom,
        "time, ip, url, request_micros, http_x_trace",
        "01.03.2024 10:00\t::1\tGET /a?b\t1500\t100%\tt 1",
    );
    assert_eq!(row, json!(["2024-03-01 10:00:00", "::1", "/a?b", 1500, "t 1"]));
}

#[test]
fn an_unknown_layout_is_shown_with_a_request_for_its_format() {
    let sandbox = Sandbox::with(&[("log", "10:00 GET /a from h\n10:01 GET /b c from h\n")]);
    let top = |options: &[&str]| sandbox.run(&[&["run", "access-top", "log"], options].concat());
    top(&[]).says("10:00 GET /a from h").fails(1, "log_format");
    top(&["--read", "log_format=$clock $status $uri"]).says("10:00 GET /a from h").fails(1, "$status");
    top(&["--read", "log_format=plain words"]).fails(2, "no fields");
    top(&["--read", "log_format=$remote_addr$status"]).fails(2, "nothing between");
    top(&["--read", "log_format=%h %Q"]).fails(2, "%Q");
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_line_is_read_or_rejected(edits in prop::collection::vec((any::<bool>(), 0..170_usize, 0..9_usize, r#"[- "\\\[\]:,/0-9é山]{0,3}"#), 300)) {
        let edit = |(is_located, at, cut, insert): &(bool, usize, usize, String)| {
            let letters = if *is_located { LOCATED } else { COMBINED }.chars();
            letters.clone().take(*at).chain(insert.chars()).chain(letters.skip(at + cut)).chain(['\n']).collect::<String>()
        };
        let sandbox = Sandbox::with(&[("log", &edits.iter().map(edit).collect::<String>())]);
        let read = |query| sandbox.values(&["sql", query, "log", "--read", "format=access", "--rejects", "bad"]);
        let rows = read("select * from input").as_array().unwrap().len();
        prop_assert_eq!(read("select count(*) from input"), json!([[rows]]));
        prop_assert_eq!(rows + sandbox.read("bad").lines().count(), edits.len());
    }
}
