//! Holds the quick way equal to the slow one.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;
use crate::batch::Value;
use crate::format::{Room, Schema, Selection};
use crate::input::{Chunk, Documents, Item, Memory, Pass};
use crate::job::Job;

/// The rows, the count of records, and each reject's line and reason.
type Outcome = (Vec<Vec<Value>>, u64, Vec<(u64, String)>);

fn parse(text: &[u8], chunk_size: usize, usual: Option<Usual>) -> Outcome {
    let (job, options) = (Arc::new(Job::default()), Options::default());
    let mut parser = TvParser { usual, ..TvParser::default() };
    let mut parse = |chunk: &Chunk, selection: &Selection| {
        let mut rows = Rows::new(chunk, selection, &options, &job.settings.timezone, Room::ALL);
        parser.parse(&mut rows).and_then(|()| rows.finish()).unwrap()
    };
    let mut selection = Selection { schema: Schema::default(), columns: Vec::new(), learns_names: true };
    selection.columns = parse(&Chunk::default(), &selection)
        .lessons
        .iter()
        .map(|known| selection.schema.learn(known))
        .collect();

    let items = Item::list(&[Arc::new(Memory::file("log", text.to_vec()))]);
    let pass = Pass::new(&job, Some(encoding_rs::UTF_8), false);
    let mut document = Documents::new(&items[0], &pass).next_document().unwrap().unwrap();
    let mut outcome = Outcome::default();
    while let Some(chunk) = document.next_chunk(&mut Tv, chunk_size).unwrap() {
        let parsed = parse(&chunk.check(), &selection);
        let batch = parsed.batch.unwrap();
        outcome.0.extend(
            (0..batch.rows).map(|row| batch.columns.iter().map(|column| Value::at(column, row)).collect()),
        );
        outcome.1 += parsed.records;
        outcome.2.extend(parsed.rejects.into_iter().map(|reject| (reject.line, reject.reason)));
    }
    outcome
}

const TIME: &str = "(0[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]";

/// Sound records that share a style: an order of attributes, a quote and a spacing.
fn log() -> impl Strategy<Value = String> {
    let name = select(&["", "新闻", "%E6%96%B0(2)", "A&amp;B", "at 12:30"][..]);
    let viewing = (TIME, TIME, name.clone(), name, any::<bool>());
    let record = ("[0-9a-f]{3,4}", 1..29, vec(viewing, 0..4));
    let style = (
        Just((0..5).collect::<Vec<usize>>()).prop_shuffle(),
        select(&["\"", "'"][..]),
        select(&["", "\r\n\t"][..]),
    );
    (style, vec(record, 1..12)).prop_map(|((order, quote, gap), records)| {
        let mut text = String::new();
        for (id, day, viewings) in records {
            text += &format!(
                "<GHApp>{gap}<WIC cardNum='1{id}' stbNum='{id}' date='2012-09-{day:02}' v='1.0'>{gap}"
            );
            for (end, start, programme, channel, has_aside) in viewings {
                let all = [
                    format!("e='{end}'"),
                    format!("s='{start}'"),
                    "n='7'".into(),
                    format!("p='{programme}'"),
                    format!("sn='{channel}'"),
                ];
                text += &format!(
                    "<A {} />{gap}",
                    order.iter().map(|&index| all[index].as_str()).collect::<Vec<_>>().join(" ")
                );
                text += if has_aside { "<I s='01:02:03'><URI><![CDATA[ui://a?b&c]]></URI></I>" } else { "" };
            }
            text += &format!("</WIC>{gap}</GHApp>\n");
        }
        text.replace('\'', quote)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sound_records_of_any_style_take_the_quick_way(text in log()) {
        let (mut usual, mut stations, mut reports) = (Usual::default(), Stations::default(), Reports::default());
        for (at, _) in text.match_indices("<GHApp>") {
            prop_assert!(usual.read(&text, at, &mut stations, &mut reports).is_some());
        }
    }

    /// The sound copy comes first, so that the damaged one meets stencils and a memo that nearly match.
    #[test]
    fn the_quick_way_equals_the_slow_one_at_any_chunk_size(
        text in log(),
        edits in vec((any::<Index>(), select(&b"<>/'\"&: =09AIesx]\n\xff"[..]), 0..3), 0..12),
        chunk_size in 1..2000_usize,
    ) {
        let mut damaged = text.clone().into_bytes();
        for (place, byte, how) in edits {
            let at = place.index(damaged.len());
            damaged.splice(at..at + usize::from(how > 0), (how < 2).then_some(byte));
        }
        let text = [text.as_bytes(), &damaged].concat();
        prop_assert_eq!(parse(&text, chunk_size, Some(Usual::default())), parse(&text, 1 << 20, None));
    }
}
