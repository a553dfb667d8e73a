//! Rows, and their order, never depend on threads or chunks; and large inputs take the paths that small ones skip.

use std::collections::{BTreeMap, BTreeSet};

use crate::session::Session;

/// Scrambles a number, so that the tables are irregular and the same on every run.
fn scrambled(n: u64, salt: u64, below: u64) -> u64 {
    ((n + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29) ^ salt)
        .wrapping_mul(0xD6E8_FEB8_6659_FD93)
        .rotate_left(32)
        % below
}

/// `id`, a text that repeats, one that seldom does, a number with nulls and a double.
type Row = (u64, String, String, Option<u64>, f64);

fn table(rows: u64) -> (Vec<Row>, String) {
    let row = |id| {
        let (shop, item) = (scrambled(id, 1, 40), scrambled(id, 2, rows));
        let units = Some(scrambled(id, 3, 50)).filter(|units| units % 7 != 0);
        (
            id,
            format!("{}{shop}", ["店", "a shop with a long name "][shop as usize % 2]),
            format!("item number {item}"),
            units,
            scrambled(id, 4, 100_000) as f64 / 100.0,
        )
    };
    let rows: Vec<Row> = (0..rows).map(row).collect();
    let line = |(id, shop, item, units, price): &Row| {
        format!(
            "{id},{shop},{item},{},{price:.2}\n",
            units.map(|units| units.to_string()).unwrap_or_default()
        )
    };
    let text = "id,shop,item,units,price\n".to_string() + &rows.iter().map(line).collect::<String>();
    (rows, text)
}

#[test]
fn every_operator_gives_one_result() {
    let queries = [
        "select * from input where units > 40",
        "select id from input where units > 3 limit 50 offset 700",
        "select distinct units, shop from input",
        "select if(id % 1000 = 999, null, item), count(*) from input group by 1",
        "select item, count(*), count(distinct shop), max(shop), first(id), last(units) from input group by item",
        "select shop, sum(price), avg(price), stddev(price), percentile(price, 0.3), max_by(id, units) from input group by 1",
        "select units, collect_list(id), collect_set(shop), count(distinct item, shop) from input group by 1",
        "select id from input order by units desc, shop",
        "select id from input order by units limit 300",
        "select id, row_number() over (partition by shop order by units), lag(item) over (partition by units order by shop) from input",
        "select * from (select id, row_number() over (partition by shop order by units desc) r from input) where r <= 3",
        "select shop, count(distinct units), sum(n) from (select *, count(*) over (partition by units) n from input) group by 1",
        "select a.id, b.id from input a full join input b on a.item = b.item and a.units < b.units",
        "select id, w from input lateral view explode(split(shop, ' ')) t as w union all select id, item from input",
    ];
    let text = table(3000).1;
    let answers = |threads, chunk_size| {
        let mut session = Session::new(threads, chunk_size);
        session.add("input", &text);
        queries.map(|query| session.sql(query))
    };
    let wanted = answers(1, 1 << 20);
    assert!(wanted.iter().all(|rows| rows.len() >= 40));
    for (threads, chunk_size) in [(1, 700), (2, 4096), (5, 1500)] {
        for ((got, wanted), query) in answers(threads, chunk_size).iter().zip(&wanted).zip(queries) {
            assert!(got == wanted, "{threads} threads, chunks of {chunk_size}: {query}");
        }
    }
}

#[test]
fn large_inputs_agree_with_plain_collections() {
    let (mut rows, text) = table(220_000);
    let mut session = Session::new(3, 1 << 17);
    session.add("input", &text);

    let mut items = BTreeMap::<_, (usize, BTreeSet<_>)>::new();
    for (_, shop, item, ..) in &rows {
        let (count, shops) = items.entry(item.clone()).or_default();
        *count += 1;
        shops.insert(shop.clone());
    }
    let grouped: Vec<_> =
        items.iter().map(|(item, (count, shops))| format!("{item} {count} {}", shops.len())).collect();
    assert!(
        session.sql("select item, count(*), count(distinct shop) from input group by 1 order by 1")
            == grouped
    );
    let pairs: usize = items.values().map(|(count, _)| count * count).sum();
    assert_eq!(session.sql("select count(*) from input a join input b using (item)"), [pairs.to_string()]);
    let windowed = "select sum(n), count(distinct item) from (select item, count(*) over (partition by item) n from input)";
    assert_eq!(session.sql(windowed), [format!("{pairs} {}", items.len())]);

    let numbered =
        "select id from (select id, row_number() over (partition by shop order by units) r from input) where";
    assert_eq!(session.sql(&format!("{numbered} r <= 4")), session.sql(&format!("{numbered} r + 0 <= 4")));

    rows.sort_by(|a, b| b.1.cmp(&a.1).then(a.3.cmp(&b.3)));
    let ids: Vec<_> = rows.iter().map(|row| row.0.to_string()).collect();
    assert!(session.sql("select id from input order by shop desc, units") == ids);
    assert!(session.sql("select id from input order by shop desc, units limit 9000") == ids[..9000]);
}
