//! Views, caches, and Viewing between requests.

use crate::session::Session;
use crate::tv::{example, log};

#[test]
fn viewing_is_read_once_for_its_files_and_settings() {
    let mut session = example();
    let first = session.recipe("tv-programmes", "").unwrap().report;
    assert!(session.bytes_read > 0);
    for recipe in ["tv-top", "tv-ratings", "tv-flow", "tv-duplication"] {
        let report = session.recipe(recipe, "channel=A").unwrap().report;
        assert_eq!((session.bytes_read, &report.rules, report.reading.records), (0, &first.rules, 6));
    }
    assert_eq!(
        (session.sql("select sum(seconds) from viewing"), session.bytes_read),
        (vec!["8100".into()], 0)
    );

    session.run("tv-top", "min_seconds=60");
    assert!(session.bytes_read > 0);
    assert_eq!(session.sql("select sum(seconds) from viewing"), ["8064"]);
    session.add("input", &log(&[("9", "10:00:00", "10:02:00", "C", "Late")]));
    assert_eq!(session.sql("select box, seconds from viewing"), ["9 120"]);
}

#[test]
fn a_recipe_that_uses_viewing_several_times_reads_the_files_once() {
    let mut session = example();
    session.analyzer.keep_views = false;
    let report = session.recipe("tv-ratings", "by=programme;channel=A").unwrap().report;
    assert_eq!(session.bytes_read, report.reading.bytes);
}

#[test]
fn viewing_needs_no_recipe_first() {
    let mut session = example();
    assert_eq!(session.sql("show tables"), ["input table", "viewing view"]);
    assert_eq!(session.sql("select count(distinct box) from viewing"), ["4"]);
    session.run("tv-top", "");
    assert_eq!(session.bytes_read, 0);
}

#[test]
fn a_cache_lasts_until_what_it_uses_changes() {
    let mut session = Session::over("name,n\nash,1\nelm,2\n");
    session.sql("create temporary view big as select * from input where n > 1; cache table big");
    session.sql("create or replace temporary view other as select 1");
    assert_eq!((session.sql("select name from big"), session.bytes_read), (vec!["elm".into()], 0));
    session.add("input", "name,n\noak,3\n");
    assert_eq!(session.sql("select name from BIG"), ["oak"]);
    session.sql("uncache table big; select * from big");
    assert!(session.bytes_read > 0);
    session.sql("drop view big");
    assert!(session.error("select * from big").message.starts_with("There is no table big."));
}

#[test]
fn a_cache_that_cannot_fit_reads_the_files_again() {
    let mut session = Session::over(&("name,n\n".to_string() + &"ash,1\nelm,2\n".repeat(50_000)));
    session.settings.memory_limit = 400_000;
    assert_eq!(session.sql("cache table input; select sum(n) from input"), ["150000"]);
    assert_eq!(session.sql("select count(*) from input"), ["100000"]);
    assert!(session.bytes_read > 0);
}

#[test]
fn definitions_make_the_views_again() {
    let mut session = Session::over("name,n\nash,1\nelm,2\n");
    session.sql(
        "create temp view a as select n from input; create temp view b(m) as select n * 10 from a -- tens",
    );
    session.sql(
        "create or replace temp view a as select n + 1 as n from input; cache table c as select * from b",
    );
    let mut other = Session::over("name,n\noak,4\n");
    other.sql(&session.analyzer.definitions());
    assert_eq!(other.sql("select m from c"), ["50"]);
}

#[test]
fn describe_and_explain_show_columns_and_steps() {
    let mut session = Session::over("name,n,sold\nash,1,2020-01-05\n");
    assert_eq!(session.sql("describe input"), ["name string", "n bigint", "sold date"]);
    let plan = session
        .sql("explain select a.name from input a, input b where a.n = b.n and b.name = 'x'")
        .join("\n");
    let steps: Vec<_> = plan.lines().map(|line| line.split_whitespace().next().unwrap()).collect();
    assert_eq!(steps, ["Inner", "Scan", "Filter", "Scan"]);
    assert!(!plan.contains("sold"), "{plan}");
}

#[test]
fn a_recipe_runs_on_a_view_that_lacks_the_hidden_columns() {
    let line = |place| format!("a - - 2018-03-18 11:42:44 \"GET / HTTP/1.1\" 200 9 - Firefox {place} 30\n");
    let mut session = Session::over(&(line("Lima -12.5 -77.25") + &line("- - -")));
    session.sql("create temporary view part as select * from input");
    let kept = session.run("access-clean", "table=part");
    assert_eq!((kept.len(), &kept), (1, &session.run("access-clean", "")));
}

#[test]
fn kept_text_groups_with_text_from_elsewhere() {
    let mut session = Session::over("name,n\nash,1\nelm,2\n,3\noak,4\nelm,5\n");
    session.add("other", "name,n\nyew,1\noak,2\n");
    session.sql("cache table input; cache table other");
    assert_eq!(
        session.sql("select name, sum(n) from input where n > 1 group by 1"),
        ["elm 7", "- 3", "oak 4"]
    );
    let all = "(select * from input where n > 3 union all select * from other union all select 'ash', 9)";
    assert_eq!(
        session.sql(&format!("select name, sum(n) from {all} group by 1")),
        ["oak 6", "elm 5", "yew 1", "ash 9"]
    );
    assert_eq!(session.sql(&format!("select count(distinct name) from {all}")), ["4"]);
    let ranked = format!("select name, n, rank() over (partition by name order by n) as r from {all}");
    assert_eq!(session.sql(&format!("select name, n from ({ranked}) where r = 2")), ["oak 4"]);
}

#[test]
fn the_sql_of_a_recipe_carries_its_reading_options() {
    let mut session = Session::over("id,note\n007,plain\n8,with, a comma\n9,\n");
    let sql = session.analyzer.recipe_sql("clean", &[], &Default::default()).unwrap();
    assert_eq!(session.sql(&sql), ["007 plain", "8 with, a comma"]);
    assert_eq!(session.sql("select count(*) from input with (format = 'text')"), ["4"]);
    let error = session.error("select * from input with (colour = 'red')");
    assert!(error.message.contains("colour"), "{error}");
}

#[test]
fn what_one_rating_keeps_changes_no_other() {
    let mut session = example();
    let settings =
        ["", "per=hour", "day_starts=20:30", "universe=50", "min_seconds=60", "from=2012-09-17 20:10"];
    for filter in ["", "channel=A", "programme=News", "by=programme"] {
        for setting in settings {
            let parameters = format!("{setting};{filter}");
            assert_eq!(
                session.run("tv-ratings", &parameters),
                example().run("tv-ratings", &parameters),
                "{parameters}"
            );
        }
    }
}
