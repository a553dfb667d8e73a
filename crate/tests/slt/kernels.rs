//! The functions' fast paths against the libraries that define their results.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringViewArray};
use dropreduce::analyzer::{Analyzer, Request};
use dropreduce::batch::{Type, Value};
use dropreduce::error::Result;
use dropreduce::function::{Argument, Context, FUNCTIONS, Operand, bind, cast, print};
use dropreduce::job::{Job, Settings};
use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::render;

const CONTEXT: Context = Context { timezone: TimeZone::UTC };

/// A function of a text column and constants.
fn apply(name: &str, texts: &[String], constants: &[(Value, Type)]) -> Vec<Value> {
    let mut arguments = vec![Argument { ty: Type::String, constant: None }];
    let mut operands =
        vec![Operand { array: Arc::new(StringViewArray::from_iter_values(texts)), constant: false }];
    for (value, ty) in constants {
        arguments.push(Argument { ty: ty.clone(), constant: Some(value.clone()) });
        operands.push(Operand { array: Value::column(std::slice::from_ref(value), ty), constant: true });
    }
    let result = bind(name, &arguments, &CONTEXT).unwrap().apply(&operands, texts.len()).unwrap();
    (0..texts.len()).map(|row| Value::at(&result, row)).collect()
}

fn array(parts: impl Iterator<Item = impl Into<String>>) -> Value {
    Value::Array(parts.map(|part| Value::String(part.into())).collect())
}

fn texts(pattern: &'static str) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(pattern, 1..6)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn shortcuts_match_as_the_regex_engine_does(
        texts in texts("([ab ,\t新]{0,40}|a{60,70}| {60,70}){0,4}"),
        pattern in prop::sample::select(vec![" ", " +", "[, ]", "[a-z]+", "[^a-z]+", "[^ \t]+", "[^a]", "ab", "新", "(a+)"]),
    ) {
        let (regex, constant) = (Regex::new(pattern).unwrap(), (Value::String(pattern.into()), Type::String));
        let parts: Vec<_> = texts.iter().map(|text| array(regex.split(text))).collect();
        prop_assert_eq!(apply("split", &texts, std::slice::from_ref(&constant)), parts);
        let found: Vec<_> = texts.iter().map(|text| array(regex.find_iter(text).map(|found| found.as_str()))).collect();
        prop_assert_eq!(apply("regexp_extract_all", &texts, &[constant, (Value::Bigint(0), Type::Bigint)]), found);
    }

    #[test]
    fn words_are_unicodes(texts in texts("[aZ19_.,;:'\" -]{0,140}|[ -~\t\r]{0,40}|[aÉΣя1.' ]{0,20}|[aB1.’“—_\u{301} ]{0,60}|([a1_]{58,70}|a{120,135}|[a1.'_ ]{1,4}){0,6}")) {
        let words: Vec<_> = texts.iter().map(|text| array(text.unicode_words().map(str::to_lowercase))).collect();
        prop_assert_eq!(apply("words", &texts, &[]), words);
    }

    #[test]
    fn printed_doubles_read_back_exactly(number in prop_oneof![any::<f64>(), -1e8..1e8, -0.01..0.01]) {
        prop_assert_eq!(print::double(number).parse::<f64>().unwrap().to_bits(), number.to_bits());
    }
}

/// Awkward values of each type that a function may be given.
fn awkward(ty: &Type) -> Vec<Value> {
    let texts =
        ["", "a", "%", "新闻", "\\", "$9", "day", "yyyy", "HOST", "$.a", "-9999-01-01", "[", "99999999999"];
    let mut values = match ty {
        Type::Null => vec![],
        Type::Boolean => vec![Value::Boolean(true), Value::Boolean(false)],
        Type::Bigint => [0, 1, -1, 3, i64::MAX, i64::MIN].map(Value::Bigint).into(),
        Type::Double => [0.0, -0.5, 1e308, 5e-324, f64::NAN, f64::NEG_INFINITY].map(Value::Double).into(),
        Type::Date => [0, -4_371_587, 2_932_896].map(Value::Date).into(),
        Type::Timestamp => {
            [-1, -377_705_116_800_000_000, 253_402_300_799_999_999].map(Value::Timestamp).into()
        }
        Type::String => texts.map(|text| Value::String(text.into())).into(),
        Type::Array(element) => vec![Value::Array(vec![]), Value::Array(awkward(element))],
    };
    values.push(Value::Null);
    values
}

fn tuples<T: Clone>(choices: &[Vec<T>]) -> Vec<Vec<T>> {
    choices.iter().fold(vec![vec![]], |tuples, choice| {
        let extend = |tuple: &Vec<T>| {
            choice.iter().map(|next| [tuple.clone(), vec![next.clone()]].concat()).collect::<Vec<_>>()
        };
        tuples.iter().flat_map(extend).collect()
    })
}

fn types() -> Vec<Type> {
    let arrays = [Type::Null, Type::String].map(|element| Type::Array(Box::new(element)));
    [Type::Null, Type::Boolean, Type::Bigint, Type::Double, Type::Date, Type::Timestamp, Type::String]
        .into_iter()
        .chain(arrays)
        .collect()
}

fn check(call: &dropreduce::function::Call) {
    for values in tuples(&call.parameters.iter().map(awkward).collect::<Vec<_>>()) {
        let operand = |(value, ty): (&Value, &Type)| Operand {
            array: Value::column(std::slice::from_ref(value), ty),
            constant: false,
        };
        let result: Result<ArrayRef> =
            call.apply(&values.iter().zip(&call.parameters).map(operand).collect::<Vec<_>>(), 1);
        if let Ok(array) = result {
            assert_eq!(
                (array.len(), array.data_type()),
                (1, &call.returns.arrow()),
                "{call:?} of {values:?}"
            );
            array.to_data().validate_full().unwrap();
        }
    }
}

#[test]
fn awkward_values_give_the_promised_type_or_an_error() {
    let mut calls = Vec::new();
    for types in (0..=3).flat_map(|count| tuples(&vec![types(); count])) {
        let arguments: Vec<_> = types.iter().map(|ty| Argument { ty: ty.clone(), constant: None }).collect();
        let bound = FUNCTIONS.iter().filter_map(|function| bind(function.name, &arguments, &CONTEXT).ok());
        // The others get casts first, which leads to one of these.
        calls.extend(bound.filter(|call| call.parameters == types));
        if let [from, to] = &types[..] {
            calls.extend(cast(from, &to.to_string(), false, &CONTEXT));
        }
    }
    assert!(calls.len() > FUNCTIONS.len());
    calls.iter().for_each(check);
}

#[test]
fn unix_times_follow_the_jobs_zone() {
    let timezone = TimeZone::get("America/New_York").unwrap();
    let job = Arc::new(Job::new(Settings { timezone, ..Settings::default() }));
    // The clocks went forward at 02:00 on 14 March, and back at 02:00 on 7 November.
    let sql =
        "select from_unixtime(1615705199), from_unixtime(1615705200), unix_timestamp('2021-11-07 01:30:00'),
        cast('2021-07-01T12:00:00Z' as timestamp), date_format('2021-07-01', 'XXX'),
        timestamp '2021-03-14 01:30:00' + interval 1 hour";
    let answer = Analyzer::default().collect(&Request::Sql(sql.into()), &job).unwrap();
    assert_eq!(
        render::rows(&answer)[0].iter().map(render::value).collect::<Vec<_>>(),
        [
            "'2021-03-14 01:59:59'",
            "'2021-03-14 03:00:00'",
            "1636263000",
            "2021-07-01 08:00:00",
            "'-04:00'",
            "2021-03-14 02:30:00"
        ]
    );
}
