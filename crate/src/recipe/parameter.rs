//! The kinds of parameter, and how each is checked.

use jiff::civil::{Date, DateTime, Time};
use minijinja::{Value, context};
use serde::Serialize;

use crate::error::suggestion;
use crate::function::Pattern;
use crate::sql::same;

#[derive(Debug, Clone, Serialize)]
pub struct Parameter {
    pub name: String,
    pub description: String,
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// As it would be typed.
    pub default: Option<String>,
    pub choices: Vec<String>,
}

/// The functions with which a template declares a parameter, and gets its value.
pub const KINDS: [&str; 10] =
    ["integer", "choice", "boolean", "text", "pattern", "texts", "moment", "clock", "column", "columns"];

pub struct Bounds<'a> {
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// A bare date means the end of that day.
    pub end: bool,
    /// The table's, once they are known.
    pub columns: Option<&'a [String]>,
}

impl Parameter {
    /// The value for a template, or what would have been valid.
    pub fn read(&self, typed: &str, bounds: &Bounds) -> Result<Value, String> {
        let trimmed = typed.trim();
        match self.kind {
            "integer" => integer(trimmed, bounds),
            "choice" | "boolean" => match self.choices.iter().find(|choice| same(choice, trimmed)) {
                Some(choice) if self.kind == "boolean" => Ok((choice == "true").into()),
                Some(choice) => Ok(Value::from_safe_string(choice.clone())),
                None => Err(format!("one of {}.", self.choices.join(", "))),
            },
            "pattern" => Pattern::new(typed)
                .map(|_| typed.into())
                .map_err(|_| "a regular expression, such as baidu|sina.".into()),
            "texts" => Ok(typed.lines().map(str::trim).filter(|line| !line.is_empty()).collect()),
            "moment" => moment(trimmed, bounds.end)
                .ok_or_else(|| "a date such as 2012-09-17, or a time such as 2012-09-17 20:00.".into()),
            "clock" => {
                let time = Time::strptime("%H:%M", trimmed).map_err(|_| "a time of day such as 02:00.")?;
                Ok(time.duration_since(Time::midnight()).as_secs().into())
            }
            "column" => column(trimmed, bounds),
            "columns" => {
                column(trimmed, &Bounds { columns: Some(bounds.columns.unwrap_or_default()), ..*bounds })
                    .map(|only| vec![only].into())
                    .or_else(|_| trimmed.split([',', '，']).map(|name| column(name.trim(), bounds)).collect())
            }
            _ => Ok(typed.into()),
        }
    }
}

fn integer(typed: &str, Bounds { min, max, .. }: &Bounds) -> Result<Value, String> {
    let range = min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX);
    typed.parse::<i64>().ok().filter(|number| range.contains(number)).map(Value::from).ok_or_else(|| {
        match (min, max) {
            (Some(min), Some(max)) => format!("a whole number from {min} to {max}."),
            (Some(min), None) => format!("a whole number, {min} or more."),
            _ => "a whole number.".into(),
        }
    })
}

/// `time` is the instant, and `date` is set if no more than a date was given.
fn moment(typed: &str, end: bool) -> Option<Value> {
    let typed = typed.replace(['/', '年', '月'], "-").replace('日', "").replace('T', " ");
    let date = Date::strptime("%Y-%m-%d", &typed).ok();
    let time = match date {
        Some(date) if end => date.tomorrow().ok()?.into(),
        Some(date) => date.into(),
        None => ["%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M"]
            .iter()
            .find_map(|layout| DateTime::strptime(layout, &typed).ok())?,
    };
    Some(
        context! { time => DateTime::strftime(&time, "%F %T").to_string(), date => date.map(|date| date.to_string()) },
    )
}

fn column(typed: &str, bounds: &Bounds) -> Result<Value, String> {
    let Some(columns) = bounds.columns else { return Ok(typed.into()) };
    let advice = || {
        format!(
            "among the columns: {}.{}",
            columns.join(", "),
            suggestion(typed, columns.iter().map(String::as_str))
        )
    };
    columns.iter().find(|name| same(name, typed)).map(|name| name.as_str().into()).ok_or_else(advice)
}
