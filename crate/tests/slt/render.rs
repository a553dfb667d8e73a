//! Types and values as the .slt files hold them. tests/spark/slt.py writes Spark's in the same way.

use dropreduce::analyzer::Answer;
use dropreduce::batch::{Batch, Type, Value};
use dropreduce::function::print;

pub fn letter(ty: &Type) -> char {
    match ty {
        Type::Null => 'V',
        Type::Boolean => 'B',
        Type::Bigint => 'I',
        Type::Double => 'R',
        Type::Date => 'D',
        Type::Timestamp => 'S',
        Type::String => 'T',
        Type::Array(_) => 'A',
    }
}

pub fn rows(answer: &Answer) -> Vec<Vec<Value>> {
    let row = |batch: &Batch, row| batch.columns.iter().map(|column| Value::at(column, row)).collect();
    answer.batches.iter().flat_map(|batch| (0..batch.rows).map(move |index| row(batch, index))).collect()
}

pub fn value(cell: &Value) -> String {
    match cell {
        Value::Null => "NULL".into(),
        // Twelve digits: the order of a sum, and Spark's decimals, change the last ones.
        Value::Double(number) => format!("{:.11e}", number + 0.0).parse::<f64>().unwrap().to_string(),
        Value::String(text) => {
            let mut previous = '\0';
            let escaped = text.chars().map(|character| {
                let repeat = std::mem::replace(&mut previous, character) == character;
                let hidden =
                    if character == ' ' { repeat } else { character < ' ' || character.is_whitespace() };
                if hidden { character.escape_unicode().to_string() } else { character.into() }
            });
            format!("'{}'", escaped.collect::<String>())
        }
        Value::Array(elements) => format!("[{}]", elements.iter().map(value).collect::<Vec<_>>().join(",")),
        Value::Boolean(flag) => flag.to_string(),
        Value::Bigint(number) => number.to_string(),
        Value::Date(days) => print::date(*days).to_string(),
        Value::Timestamp(micros) => print::timestamp(*micros).to_string(),
    }
}
