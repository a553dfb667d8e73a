//! What a wrong query is told.

use dropreduce::error::Code;

use crate::session::Session;

fn session() -> Session {
    Session::over("brand,units,城市\nash,1,北京\nelm,9223372036,上海\n")
}

#[test]
fn the_fault_is_underlined_and_the_near_name_suggested() {
    let message = session().error("select units,\n  城市, brnad from input").message;
    assert_eq!(
        message,
        "There is no column brnad. Did you mean brand?\n    城市, brnad from input\n          ^^^^^"
    );
}

#[test]
fn each_error_names_its_cause_and_its_place() {
    let mut session = session();
    for (query, cause, place) in [
        ("select * from inptu", "Did you mean input?", "inptu"),
        ("select lenght(brand) from input", "Did you mean length?", "lenght"),
        ("select brand, sum(units) from input", "brand is neither in GROUP BY", "brand"),
        ("select * from input where sum(units) > 1", "Use HAVING", "sum"),
        ("select brand from input a join input b on true", "Write a.brand or b.brand", "brand"),
        ("select brand from input order by 3", "which are 1 to 1", "3"),
        ("select brand，units from input", "ASCII punctuation", "，"),
        ("select * from input where units", "A condition is needed", "units"),
        ("select 1 from input where brand = = 2", "Syntax error", "="),
        ("select cast(brand as int) from input", "ash", "brand"),
        ("select units * units from input", "9223372036", "units * units"),
        ("select rank() from input", "needs OVER", "rank"),
        (
            "select (select units from input b where b.brand = a.brand) from input a",
            "write a join",
            "a.brand",
        ),
        ("insert into input values (1)", "INSERT INTO is not supported", "insert"),
    ] {
        let error = session.error(query);
        assert!(error.message.contains(cause), "{query}: {error}");
        assert_eq!(&query[error.span.expect(query)], place, "{query}");
    }
}

#[test]
fn no_clause_is_ignored() {
    let mut session = session();
    for (query, name) in [
        ("select * from input tablesample (1 rows)", "TABLESAMPLE"),
        ("select brand from input group by brand with rollup", "WITH ROLLUP"),
        ("select brand from input group by cube(brand)", "CUBE"),
        ("select 1 intersect select 1", "INTERSECT"),
        ("with recursive t as (select 1) select * from t", "WITH RECURSIVE"),
        ("select * from input qualify row_number() over (order by units) = 1", "QUALIFY"),
        ("select * from input fetch first 1 rows only", "FETCH"),
        ("select upper(distinct brand) from input", "DISTINCT in upper"),
        ("select collect_list(brand order by units) from input", "ORDER BY units"),
        ("select lag(units) ignore nulls over (order by brand) from input", "IGNORE NULLS"),
        ("select sum(units) over (order by units range 1 preceding) from input", "RANGE"),
        ("select * from input where exists (select 1)", "EXISTS"),
    ] {
        let message = session.error(query).message;
        assert!(message.contains(name) && message.contains("is not supported"), "{query}: {message}");
    }
}

#[test]
fn a_query_past_the_limits_is_refused() {
    let doubling: String = (1..40)
        .map(|n| format!(", t{n} as (select * from t{0} union all select * from t{0})", n - 1))
        .collect();
    let aliases: String = (1..60).map(|n| format!(", a{0} + a{0} as a{n}", n - 1)).collect();
    for query in [
        format!("select {}1{}", "(".repeat(5000), ")".repeat(5000)),
        format!("select units{} from input", " + units".repeat(100_000)),
        format!("select units{} from input", " + units".repeat(1500)),
        format!("select 1{}", " union all select 1".repeat(20_000)),
        format!("select 1 from input{}", ", input".repeat(5000)),
        format!("with t0 as (select 1){doubling} select * from t39"),
        format!("select units as a0{aliases} from input"),
        format!("select '{}'", "x".repeat(2 << 20)),
    ] {
        let error = session().error(&query);
        assert!(
            error.code == Code::Query
                && (error.message.contains("too large") || error.message.contains("at most")),
            "{error}"
        );
    }
}

#[test]
fn long_lists_and_chains_are_within_them() {
    let mut session = session();
    let numbers: Vec<_> = (0..20_000).map(|n| n.to_string()).collect();
    assert_eq!(
        session.sql(&format!("select brand from input where units in ({})", numbers.join(", "))),
        ["ash"]
    );
    assert_eq!(
        session
            .sql(&format!("select brand from input where units = {}", numbers[..500].join(" or units = "))),
        ["ash"]
    );
    assert_eq!(
        session.sql(&format!("select count(*) from (select {})", numbers[..500].join(" union select "))),
        ["500"]
    );
}

#[test]
fn a_view_cannot_use_itself() {
    let mut session = session();
    session.sql("create temp view a as select 1 as n; create temp view b as select * from a");
    assert!(
        session
            .error("create or replace temp view a as select * from b")
            .message
            .contains("cannot use itself")
    );
    assert_eq!(session.sql("select * from b"), ["1"]);
}

#[test]
fn a_name_may_start_with_digits_or_be_another_dialects_keyword() {
    let mut session = Session::over("2019年销量,2020_units,top\n7,8,9\n");
    assert_eq!(
        session.sql("select 2019年销量, t.2020_units, top, 3D / 2, 4S div 3, 5 五 from input t"),
        ["7 8 9 1.5 1 5"]
    );
    assert!(session.error("select 2021年 from input").message.starts_with("There is no column 2021年."));
    assert!(session.error("select 1.5倍 from input").message.contains("neither a number nor a name"));
    assert!(session.error("select top 1 * from input").message.contains("use LIMIT"));
}
