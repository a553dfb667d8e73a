//! The TV recipes' rules and parameters, on the example of docs/audience.md.

use dropreduce::error::Code;

use crate::session::Session;

pub fn log(rows: &[(&str, &str, &str, &str, &str)]) -> String {
    let record = |(viewer, s, e, sn, p): &(_, _, _, _, _)| {
        let viewing = format!(r#"<A e="{e}" s="{s}" n="1" t="1" pi="1" p="{p}" sn="{sn}" />"#);
        format!("<GHApp><WIC cardNum=\"1\" stbNum=\"{viewer}\" date=\"2012-09-17\">{viewing}</WIC></GHApp>\n")
    };
    rows.iter().map(record).collect()
}

pub fn example() -> Session {
    Session::over(&log(&[
        ("1", "20:00:00", "20:30:00", "A", "News"),
        ("1", "20:30:00", "21:00:00", "B", "Drama"),
        ("2", "20:00:00", "20:15:00", "A", "News"),
        ("3", "20:00:00", "20:00:36", "A", "News"),
        ("3", "20:00:36", "20:45:00", "B", "Drama"),
        ("4", "20:45:00", "21:00:00", "B", "Drama"),
    ]))
}

#[test]
fn the_worked_example_holds() {
    let mut session = example();
    assert_eq!(
        session.run("tv-ratings", "per=hour"),
        [
            "2012-09-17 20:00 A 2736 3 2 0.76 19 50 33.77777777777778",
            "2012-09-17 20:00 B 5364 3 3 1.49 37.25 75 66.22222222222223",
        ]
    );
    assert_eq!(
        session.run("tv-ratings", "by=programme;programme=News"),
        ["2012-09-17 00:00 News 2736 3 2 1.52 38 50 60.8"]
    );
    assert_eq!(session.run("tv-flow", ""), ["A B 2 2"]);
    assert_eq!(session.run("tv-duplication", ""), ["A B 1 50", "B A 1 33.333333333333336"]);
    assert_eq!(session.run("tv-top", "n=1"), ["2012-09-17 1 Drama 3 5364 1788"]);
}

#[test]
fn each_rule_reports_and_shows_what_it_removed() {
    let mut session = Session::over(&log(&[
        ("1", "10:00:00", "10:00:40", "", ""),
        ("1", "11:00:00", "11:00:01", "A", "Hop"),
        ("1", "12:00:01", "12:00:00", "A", "Backwards"),
        ("1", "13:00:00", "13:05:00", "A", "News"),
        ("1", "13:00:00", "13:10:00", "A", "News"),
        ("1", "13:01:00", "13:02:00", "A", "Inside"),
    ]));
    let report = session.recipe("tv-programmes", "cap_minutes=4").unwrap().report;
    let removed: Vec<_> =
        report.rules.iter().map(|rule| (&*rule.name, rule.rows, rule.seconds.unwrap())).collect();
    assert_eq!(
        removed,
        [
            ("named", 1, 40),
            ("long_enough", 1, 1),
            ("forward", 1, 86_399),
            ("once", 1, 360),
            ("capped", 1, 360)
        ]
    );
    for (rule, programme) in [("long_enough", "Hop"), ("forward", "Backwards"), ("once", "Inside")] {
        let dropped = session.run("tv-top", &format!("dropped={rule}"));
        assert!(dropped.len() == 1 && dropped[0].contains(programme), "{dropped:?}");
    }
    assert_eq!(session.run("tv-programmes", "overlaps=keep;programme=News"), ["2012-09-17 News 1 900 900"]);
    let minute =
        session.run("tv-ratings", "overlaps=keep;per=minute;from=2012-09-17 13:03;to=2012-09-17 13:04");
    assert_eq!(minute, ["2012-09-17 13:03 A 120 1 1 2 200 100 100"]);
}

#[test]
fn narrowing_changes_neither_the_universe_nor_the_base() {
    let mut session = example();
    let all = session.run("tv-ratings", "per=minute");
    let wanted: Vec<_> =
        all.iter().filter(|row| row.contains(" 20:1") && row.contains(" B ")).cloned().collect();
    assert_eq!(wanted.len(), 10);
    assert_eq!(
        session.run("tv-ratings", "per=minute;channel=B;from=2012/9/17 20:10;to=2012-09-17T20:20:00"),
        wanted
    );
    assert_eq!(session.run("tv-ratings", "per=minute;channel=A\nB;from=2012-09-17;to=2012-09-17"), all);
    assert_eq!(
        session.run("tv-programmes", "channel=A;from=2012-09-17 20:10"),
        ["2012-09-17 News 2 1500 750"]
    );
    assert_eq!(session.run("tv-programmes", "to=2012-09-16"), [""; 0]);
    assert_eq!(session.run("tv-flow", "channel=B;to=2012-09-17 20:10"), ["A B 1 1"]);
    assert_eq!(session.run("tv-duplication", "channel=A"), ["A B 1 50"]);
}

#[test]
fn a_bad_parameter_is_told_what_would_be_valid() {
    let mut session = example();
    for (recipe, parameters, advice) in [
        ("tv-ratings", "universe=3", "at least 4"),
        ("tv-ratings", "channel=C", "These are valid: A, B"),
        ("tv-top", "channel=A\n') or true --", "channel ') or true --. These are valid: A, B"),
        ("tv-flow", "programme=Nws", "These are valid: Drama, News"),
        ("tv-flow", "from=2012-09-18;to=2012-09-17", "must come after `from`, which is 2012-09-18"),
        ("tv-top", "from=yesterday", "a date such as"),
        ("tv-top", "n=0", "a whole number, 1 or more"),
        ("tv-top", "by=name", "one of avg_seconds, seconds, viewers"),
        ("tv-ratings", "day_starts=25:00", "a time of day"),
        ("tv-top", "min_viewer=2", "Did you mean min_viewers?"),
        ("tv-top", "dropped=short", "The rules are named, long_enough"),
        ("tv-tpo", "", "Did you mean tv-top?"),
    ] {
        let error = session.recipe(recipe, parameters).unwrap_err();
        assert!(error.message.contains(advice) && error.code != Code::Internal, "{parameters}: {error}");
    }
}
