//! The one error type, with the stable codes that hosts pass on.

use std::ops::Range;

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// An unknown recipe, or a wrong parameter or option.
    Usage,
    /// A file that cannot be opened, recognised or read.
    Input,
    /// A query that does not parse or bind.
    Query,
    /// A value that a query cannot work with: an overflow, a failed cast.
    Value,
    /// A result that cannot be written.
    Output,
    /// The job outgrew the memory budget.
    Memory,
    Aborted,
    /// A table has corrected a guess, such as a column's type. The analyzer plans again; hosts never see it.
    Replan,
    Internal,
}

#[derive(Debug, Clone, thiserror::Error, Serialize)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// The bytes of the query that are at fault.
    pub span: Option<Range<usize>>,
}

impl Error {
    #[cold]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), span: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::Usage, message)
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Code::Input, message)
    }

    pub fn query(message: impl Into<String>) -> Self {
        Self::new(Code::Query, message)
    }

    pub fn value(message: impl Into<String>) -> Self {
        Self::new(Code::Value, message)
    }

    pub fn output(message: impl Into<String>) -> Self {
        Self::new(Code::Output, message)
    }

    pub fn aborted() -> Self {
        Self::new(Code::Aborted, "The job was cancelled.")
    }

    /// For an error in SQL that the user did not write.
    pub fn unplaced(self) -> Self {
        Self { span: None, ..self }
    }

    /// Points at a part of the query, unless the error already points at a narrower one.
    pub fn at(mut self, span: Option<Range<usize>>) -> Self {
        self.span = self.span.or(span);
        self
    }
}

impl From<arrow_schema::ArrowError> for Error {
    fn from(error: arrow_schema::ArrowError) -> Self {
        Self::new(Code::Internal, error.to_string())
    }
}

/// The sentence to append when `name` is unknown: ` Did you mean x?`, or nothing if no candidate is near.
pub fn suggestion<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let name = name.to_lowercase();
    let tolerance = name.chars().count().div_ceil(3);
    candidates
        .into_iter()
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map_or_else(String::new, |(_, near)| format!(" Did you mean {near}?"))
}
