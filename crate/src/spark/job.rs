//! Prints the job: job.py with the request's constants.

use std::fmt::Write;
use std::sync::Arc;

use serde_json::Value as Json;

use super::shape::Shape;
use super::statements::Statements;
use crate::analyzer::{Analyzer, Request};
use crate::batch::{Field, Type};
use crate::error::{Error, Result};
use crate::format::Options;
use crate::job::Job;
use crate::recipe::{self, Rendered};
use crate::sql::quote_name;
use crate::table::{Files, Rows};

/// Files that show what a table is like.
pub struct Sample {
    pub name: String,
    pub files: Arc<Files>,
    /// The reading options that the user chose.
    pub options: Vec<(String, String)>,
}

/// The text of a PySpark job that runs `request` on tables like the samples.
pub fn job(request: &Request, mut samples: Vec<Sample>, job: &Arc<Job>) -> Result<String> {
    let analyzer = |samples: &[Sample]| {
        let mut analyzer = Analyzer::default();
        samples.iter().for_each(|sample| analyzer.set_table(&sample.name, sample.files.clone()));
        analyzer
    };
    let sql = match request {
        Request::Sql(sql) => sql.clone(),
        Request::Recipe { name, parameters } => {
            let sql = analyzer(&samples).render(name, parameters, false, job)?.sql;
            let Rendered { table, read: options, dropped, .. } = recipe::render(name, parameters, None)?;
            if dropped.is_some() {
                return Err(Error::usage(
                    "Spark cannot show the rows that a rule drops. Use `dropreduce run` on a sample.",
                ));
            }
            for sample in samples.iter_mut().filter(|sample| sample.name == table && !options.is_empty()) {
                sample.options = [options.clone(), sample.options.clone()].concat();
                sample.files = sample.files.with_options(Options::parse(&sample.options)?, job)?;
            }
            sql
        }
    };
    let (statements, zone) = (Statements::of(&sql)?, zone_name(job)?);
    let mentions = |name: &str| statements.words.contains(&name.to_lowercase());

    let mut constants = String::from("STATEMENTS = [\n");
    for text in &statements.texts {
        _ = writeln!(constants, "    \"\"\"\n{}\n\"\"\",", escape(text, true));
    }
    constants.push_str(
        "]\n# For each table, its columns and what the sample showed of how to read them.\nTABLES = {\n",
    );
    // The tables as Spark will see them: it has no columns that `*` leaves out.
    let mut on_spark = Analyzer::default();
    for Sample { name, files, options } in &samples {
        let shape = Shape::of(files, options.clone(), zone.clone(), mentions, job)?;
        let fields = shape.columns.iter().map(|column| Field::new(&column.name, column.ty.clone()));
        on_spark.set_table(name, Arc::new(Rows::new(fields.collect(), Vec::new())));
        let columns = shape
            .columns
            .iter()
            .map(|column| format!("{} {}", quote_name(&column.name), spark_type(&column.ty)));
        let schema = Json::from(columns.collect::<Vec<_>>().join(", "));
        let shape = serde_json::to_value(shape).map_err(|error| Error::output(error.to_string()))?;
        let name = python(&name.as_str().into(), 0);
        _ = writeln!(
            constants,
            "    {name}: (\n        {},\n        {},\n    ),",
            python(&schema, 0),
            python(&shape, 2)
        );
    }
    let fields = analyzer(&samples).check(&sql, job)?;
    if on_spark.check(&sql, job)? != fields {
        return Err(Error::query(
            "On Spark, * would include a hidden column that the query uses, such as _file. List the columns.",
        ));
    }
    let columns = result_columns(&fields)?;
    // Spark puts times through the session's zone, whose clock changes would shift them. Only Unix times need it.
    let is_zoneless = matches!(request, Request::Recipe { .. }) && !mentions("from_unixtime");
    let settings = serde_json::json!({
        "spark.sql.ansi.enabled": "true",
        "spark.sql.session.timeZone": if is_zoneless { "UTC" } else { &zone },
        "spark.sql.variable.substitute": "false",
    });
    _ = write!(constants, "}}\nCOLUMNS = {}\nSETTINGS = {}", python(&columns, 0), python(&settings, 0));
    Ok(include_str!("job.py").replacen("#CONSTANTS#", &constants, 1))
}

fn zone_name(job: &Job) -> Result<String> {
    let zone = &job.settings.timezone;
    let offset = zone.to_fixed_offset().ok().map(|offset| offset.seconds() / 60);
    let offset = offset.map(|minutes| {
        format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
    });
    let name = zone.iana_name().map(Into::into).or(offset);
    name.ok_or_else(|| Error::usage("This machine's time zone has no name. Give one with --timezone."))
}

fn spark_type(ty: &Type) -> String {
    ty.to_string().replace("TIMESTAMP", "TIMESTAMP_NTZ").replace("VOID", "STRING")
}

/// The result as dropreduce would type it, where Spark has INT, DECIMAL or a time in a zone.
fn result_columns(fields: &[Field]) -> Result<Json> {
    let column = |(index, Field { name, ty }): (usize, &Field)| {
        if fields[..index].iter().any(|other| other.name.to_lowercase() == name.to_lowercase()) {
            return Err(Error::query(format!(
                "Spark cannot write two columns named {name}. Rename one with AS."
            )));
        }
        Ok((name.clone(), spark_type(ty)))
    };
    fields.iter().enumerate().map(column).collect()
}

/// The inside of a Python string in double quotes.
fn escape(text: &str, keeps_lines: bool) -> String {
    let escape = |character| match character {
        '\\' | '"' => format!("\\{character}"),
        '\n' if keeps_lines => "\n".into(),
        _ if character.is_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

/// A Python literal at a depth of indentation. A list or dictionary that is long gets a line for each item.
fn python(value: &Json, depth: usize) -> String {
    let (open, items, close): (_, Vec<_>, _) = match value {
        Json::Null => return "None".into(),
        Json::Bool(flag) => return if *flag { "True" } else { "False" }.into(),
        Json::Number(number) => return number.to_string(),
        Json::String(text) => return format!("\"{}\"", escape(text, false)),
        Json::Array(items) => ('[', items.iter().map(|item| python(item, depth + 1)).collect(), ']'),
        Json::Object(entries) => {
            let entry = |(key, item): (&String, _)| {
                format!("\"{}\": {}", escape(key, false), python(item, depth + 1))
            };
            ('{', entries.iter().map(entry).collect(), '}')
        }
    };
    let (line, indent) = (items.join(", "), "    ".repeat(depth));
    if line.len() <= 100 {
        return format!("{open}{line}{close}");
    }
    format!(
        "{open}\n{}{indent}{close}",
        items.iter().map(|item| format!("{indent}    {item},\n")).collect::<String>()
    )
}
