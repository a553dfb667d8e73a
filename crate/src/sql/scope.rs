//! The names that a part of a query can see.

use crate::error::{Error, Result, suggestion};
use crate::plan::Var;

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Shown,
    /// Left out by `*`.
    Hidden,
    /// One side's column of a `USING`: found only with its table's name.
    Qualified,
}

#[derive(Clone)]
pub struct Name {
    pub table: Option<String>,
    pub name: String,
    pub var: Var,
    pub sight: Sight,
    /// See [`crate::table::Column::doubt`].
    pub doubt: Option<String>,
}

impl Name {
    pub fn new(name: impl Into<String>, var: Var) -> Self {
        Self { table: None, name: name.into(), var, sight: Sight::Shown, doubt: None }
    }

    pub fn is_of(&self, table: &str) -> bool {
        self.table.as_ref().is_some_and(|own| same(own, table))
    }
}

#[derive(Clone, Default)]
pub struct Scope(pub Vec<Name>);

/// Whether two names are one: letter case does not count.
pub fn same(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(b);
    }
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

impl Scope {
    pub fn shown(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().filter(|name| name.sight == Sight::Shown)
    }

    /// The column that `table.name`, `name`, or the path of a nested key such as `a.b` stands for.
    pub fn find(&self, parts: &[&str]) -> Result<Option<&Name>> {
        let (whole, rest) = (parts.join("."), parts[1..].join("."));
        let mut found: Vec<_> =
            self.0.iter().filter(|name| name.is_of(parts[0]) && same(&name.name, &rest)).collect();
        if found.is_empty() {
            found.extend(
                self.0.iter().filter(|name| name.sight != Sight::Qualified && same(&name.name, &whole)),
            );
        }
        if found.iter().all(|name| name.var == found[0].var) {
            return Ok(found.first().copied());
        }
        let mut choices: Vec<_> =
            found.iter().filter_map(|name| Some(format!("{}.{}", name.table.as_ref()?, name.name))).collect();
        choices.dedup();
        let advice = if choices.len() > 1 {
            format!("Write {}.", choices.join(" or "))
        } else {
            "Give them different names with AS.".into()
        };
        Err(Error::query(format!("More than one column is named {whole}. {advice}")))
    }

    pub fn require(&self, parts: &[&str]) -> Result<&Name> {
        self.find(parts)?.ok_or_else(|| self.unknown(parts, &[]))
    }

    /// `others` are further names that were in sight.
    pub fn unknown(&self, parts: &[&str], others: &[&str]) -> Error {
        const LISTED: usize = 20;
        let whole = parts.join(".");
        let spell = |name: &Name| match &name.table {
            Some(table) if parts.len() > 1 => format!("{table}.{}", name.name),
            _ => name.name.clone(),
        };
        let names: Vec<_> = self.0.iter().map(spell).collect();
        let mut advice = suggestion(&whole, names.iter().map(String::as_str).chain(others.iter().copied()));
        if advice.is_empty() && self.shown().next().is_some() {
            let listed: Vec<_> = self.shown().take(LISTED).map(spell).collect();
            let more = if self.shown().nth(LISTED).is_some() { " and more" } else { "" };
            advice = format!(" The columns are {}{more}.", listed.join(", "));
        }
        Error::query(format!("{NO_COLUMN} {whole}.{advice}"))
    }
}

const NO_COLUMN: &str = "There is no column";

/// Whether a query failed for want of a column.
pub fn lacks_column(error: &Error) -> bool {
    error.message.starts_with(NO_COLUMN)
}
