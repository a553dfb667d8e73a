//! Every audience measure against a count of single seconds.

use std::collections::{BTreeMap, BTreeSet};

use dropreduce::batch::Value;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::session::{Session, clock, rows};

type Name = Option<&'static str>;

/// The fields are in the order that settles overlaps.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    viewer: u8,
    start: i64,
    end: i64,
    channel: Name,
    programme: Name,
}

#[derive(Debug, Clone)]
struct Choices {
    period: (&'static str, i64),
    day_starts: (&'static str, i64),
    reach: usize,
    gap: i64,
    cap: Option<i64>,
    merge: bool,
    universe: Option<usize>,
    top: usize,
}

/// One second of one box, and the event that it belongs to.
struct Second {
    time: i64,
    event: Event,
}

fn log(events: &[Event]) -> String {
    let record = |event: &Event| {
        let (date, s, e) = (clock(event.end, "%F"), clock(event.start, "%T"), clock(event.end, "%T"));
        let (sn, p) = (event.channel.unwrap_or(""), event.programme.unwrap_or(""));
        let viewing = format!(r#"<A e="{e}" s="{s}" n="1" t="1" pi="1" p="{p}" sn="{sn}" />"#);
        format!(r#"<GHApp><WIC cardNum="1" stbNum="0{}" date="{date}">{viewing}</WIC></GHApp>"#, event.viewer)
    };
    events.iter().map(|event| record(event) + "\n").collect()
}

/// By box and time.
fn seconds(events: &[Event], choices: &Choices) -> Vec<Second> {
    let mut events = events.to_vec();
    events.retain(|event| event.channel.or(event.programme).is_some() && event.end - event.start >= 2);
    events.sort();
    let mut claimed = BTreeMap::new();
    for event in &events {
        for time in event.start..event.end {
            claimed.entry((event.viewer, time)).or_insert(event);
        }
    }
    let (mut viewed, mut spell_start, mut previous) = (Vec::new(), 0, None);
    for ((viewer, time), event) in claimed {
        let goes_on = |(was, then, channel)| {
            was == viewer && channel == event.channel && time - then - 1 <= choices.gap
        };
        if !previous.replace((viewer, time, event.channel)).is_some_and(goes_on) {
            spell_start = time;
        }
        if event.channel.is_none() || choices.cap.is_none_or(|minutes| time < spell_start + 60 * minutes) {
            let programme = event
                .programme
                .map(|name| if choices.merge { name.split('(').next().unwrap() } else { name });
            viewed.push(Second { time, event: Event { programme, ..event.clone() } });
        }
    }
    viewed
}

/// For each key, the seconds of each box.
fn tally<K: Ord>(viewed: &[Second], key: impl Fn(&Second) -> Option<K>) -> BTreeMap<K, BTreeMap<u8, usize>> {
    let mut totals = BTreeMap::<_, BTreeMap<_, _>>::new();
    for second in viewed {
        if let Some(key) = key(second) {
            *totals.entry(key).or_default().entry(second.event.viewer).or_default() += 1;
        }
    }
    totals
}

fn text(name: Name) -> Value {
    name.map_or(Value::Null, |name| Value::String(name.into()))
}

fn whole(number: usize) -> Value {
    Value::Bigint(number as i64)
}

fn programmes(viewed: &[Second]) -> Vec<Vec<Value>> {
    let totals = tally(viewed, |second| Some((second.event.end / 86_400, second.event.programme)));
    let row = |((day, programme), boxes): ((i64, _), BTreeMap<_, _>)| {
        let (viewers, seconds) = (boxes.len(), boxes.values().sum());
        vec![
            Value::Date(day as i32),
            text(programme),
            whole(viewers),
            whole(seconds),
            whole(seconds / viewers),
        ]
    };
    totals.into_iter().map(row).collect()
}

fn ratings(viewed: &[Second], choices: &Choices, by_programme: bool) -> Vec<Vec<Value>> {
    let (length, shift) =
        (choices.period.1, if choices.period.0 == "day" { choices.day_starts.1 } else { 0 });
    let period = |second: &Second| second.time - (second.time - shift).rem_euclid(length);
    let name = |second: &Second| if by_programme { second.event.programme } else { second.event.channel };
    let seen = viewed.iter().map(|second| second.event.viewer).collect::<BTreeSet<_>>().len();
    let universe = choices.universe.unwrap_or(seen) as f64;
    let row = |((start, measured), boxes): ((i64, _), BTreeMap<_, usize>)| {
        let mut base: Vec<_> = viewed.iter().filter(|second| period(second) == start).collect();
        let is_tuned = |second: &Second| name(second) == Some(measured);
        let mut duration = length as f64;
        if by_programme {
            let minutes: BTreeSet<_> =
                base.iter().filter(|second| is_tuned(second)).map(|second| second.time / 60).collect();
            base.retain(|second| minutes.contains(&(second.time / 60)));
            duration = 60.0 * minutes.len() as f64;
        }
        base.retain(|second| second.event.channel.is_some() || is_tuned(second));
        let (seconds, reach) =
            (boxes.values().sum(), boxes.values().filter(|&&seconds| seconds >= choices.reach).count());
        let audience = seconds as f64 / duration;
        let counts = [
            Value::Timestamp(start * 1_000_000),
            text(Some(measured)),
            whole(seconds),
            whole(boxes.len()),
            whole(reach),
        ];
        let shares = [audience / universe, reach as f64 / universe, seconds as f64 / base.len() as f64];
        counts
            .into_iter()
            .chain([Value::Double(audience)])
            .chain(shares.map(|share| Value::Double(100.0 * share)))
            .collect()
    };
    tally(viewed, |second| Some((period(second), name(second)?))).into_iter().map(row).collect()
}

fn flow(viewed: &[Second], choices: &Choices) -> Vec<Vec<Value>> {
    let tuned: Vec<_> = viewed.iter().filter(|second| second.event.channel.is_some()).collect();
    let mut switches = BTreeMap::<_, Vec<_>>::new();
    for pair in tuned.windows(2) {
        let (from, to) = (&pair[0].event, &pair[1].event);
        if from.viewer == to.viewer
            && from.channel != to.channel
            && pair[1].time - pair[0].time - 1 <= choices.gap
        {
            switches.entry((from.channel, to.channel)).or_default().push(from.viewer);
        }
    }
    let mut switches: Vec<_> = switches.into_iter().collect();
    switches.sort_by_key(|(_, boxes)| std::cmp::Reverse(boxes.len()));
    let row = |((from, to), boxes): (_, Vec<u8>)| {
        vec![text(from), text(to), whole(boxes.len()), whole(BTreeSet::from_iter(boxes).len())]
    };
    switches.into_iter().map(row).collect()
}

fn duplication(viewed: &[Second], choices: &Choices) -> Vec<Vec<Value>> {
    let reached = |(channel, boxes): (_, BTreeMap<u8, usize>)| {
        (
            channel,
            boxes
                .into_iter()
                .filter(|(_, seconds)| *seconds >= choices.reach)
                .map(|(viewer, _)| viewer)
                .collect(),
        )
    };
    let mut channels: Vec<(_, BTreeSet<_>)> =
        tally(viewed, |second| second.event.channel).into_iter().map(reached).collect();
    channels.sort_by_key(|(_, boxes)| std::cmp::Reverse(boxes.len()));
    channels.truncate(choices.top);
    channels.sort();
    let mut pairs = Vec::new();
    for (channel, own) in &channels {
        for (other, theirs) in
            channels.iter().filter(|(other, theirs)| other != channel && !own.is_disjoint(theirs))
        {
            let both = own.intersection(theirs).count();
            pairs.push(vec![
                text(Some(channel)),
                text(Some(other)),
                whole(both),
                Value::Double(100.0 * both as f64 / own.len() as f64),
            ]);
        }
    }
    pairs
}

fn assert_close(got: &[Vec<Value>], wanted: &[Vec<Value>], request: &str) {
    let close = |pair: (&Value, &Value)| match pair {
        (Value::Double(a), Value::Double(b)) => (a - b).abs() <= 1e-9 * b.abs(),
        (a, b) => a == b,
    };
    for (got, wanted) in got.iter().zip(wanted) {
        assert!(
            got.len() == wanted.len() && got.iter().zip(wanted).all(close),
            "{request}: {got:?} is not {wanted:?}"
        );
    }
    assert_eq!(got.len(), wanted.len(), "{request}");
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    // Midnight within a month, before and after a leap day, and at the end of a year.
    select(vec![1_347_840_000_i64, 1_330_473_600, 1_330_560_000, 1_356_998_400]).prop_flat_map(|midnight| {
        let start = prop_oneof![-900..900_i64, (-3..3_i64).prop_map(|report| report * 300)];
        let length = prop_oneof![0..4_i64, 0..700_i64, Just(300)];
        let channel = select(vec![None, Some("一套"), Some("B"), Some("C")]);
        let programme = select(vec![None, Some("剧(1)"), Some("剧(2)"), Some("News")]);
        let event = (0..4_u8, start, length, channel, programme).prop_map(
            move |(viewer, start, length, channel, programme)| Event {
                viewer,
                start: midnight + start,
                end: midnight + start + length,
                channel,
                programme,
            },
        );
        prop::collection::vec(event, 1..30)
    })
}

fn choices() -> impl Strategy<Value = Choices> {
    let period = select(vec![("day", 86_400), ("hour", 3600), ("minute", 60)]);
    let day_starts = select(vec![("00:00", 0), ("00:07", 420), ("23:55", 86_100)]);
    let (cap, universe) = (prop::option::weighted(0.3, 1..8_i64), prop::option::of(4..100_usize));
    (period, day_starts, select(vec![0, 30, 60, 200]), 0..120_i64, cap, any::<bool>(), universe, 1..4_usize)
        .prop_map(|(period, day_starts, reach, gap, cap, merge, universe, top)| Choices {
            period,
            day_starts,
            reach,
            gap,
            cap,
            merge,
            universe,
            top,
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn measures_equal_a_count_of_seconds(events in events(), choices in choices(), threads in 1..4_usize, chunk in 1..2000_usize) {
        let mut session = Session::new(threads, chunk);
        session.add("input", &log(&events));
        let viewed = seconds(&events, &choices);
        let given = |number: Option<i64>| number.map(|number| number.to_string()).unwrap_or_default();
        let Choices { period: (per, _), day_starts: (day_starts, _), reach, gap, top, .. } = choices;
        let episodes = if choices.merge { "merge" } else { "separate" };
        let common = format!("gap_seconds={gap};cap_minutes={};episodes={episodes};day_starts={day_starts}", given(choices.cap));
        let rated = format!("per={per};reach_seconds={reach};universe={}", given(choices.universe.map(|boxes| boxes as i64)));
        let mut check = |recipe, parameters: &str, wanted: Vec<_>| {
            let got = rows(&session.recipe(recipe, &format!("{common};{parameters}")).unwrap());
            assert_close(&got, &wanted, &format!("{recipe} {parameters}"));
            got
        };
        check("tv-programmes", "", programmes(&viewed));
        check("tv-ratings", &format!("{rated};by=programme"), ratings(&viewed, &choices, true));
        check("tv-flow", "", flow(&viewed, &choices));
        check("tv-duplication", &format!("n={top};reach_seconds={reach}"), duplication(&viewed, &choices));
        let by_channel = check("tv-ratings", &rated, ratings(&viewed, &choices, false));
        for period in by_channel.chunk_by(|a, b| a[0] == b[0]) {
            let shares = period.iter().map(|row| if let Value::Double(share) = row[8] { share } else { f64::NAN });
            prop_assert!((shares.sum::<f64>() - 100.0).abs() < 1e-9);
        }
    }
}
