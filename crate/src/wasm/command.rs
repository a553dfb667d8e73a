//! What JavaScript may ask for. web/lib/protocol.ts is the other side.

use serde::Deserialize;

use super::kept::Keep;
use super::source::Listing;
use crate::analyzer::Request;
use crate::output;

pub type Pairs = Vec<(String, String)>;

#[derive(Deserialize)]
pub struct Order {
    pub command: Command,
    pub strict: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// `pick` names one of the tables that the files sort into, where they came as a drop.
    Add {
        name: String,
        files: Listing,
        options: Pairs,
        pick: Option<String>,
    },
    Drop {
        files: Listing,
    },
    Configure {
        name: String,
        options: Pairs,
    },
    Inspect {
        name: String,
        rows: usize,
    },
    Remove {
        name: String,
    },
    Rejects {
        query: Query,
    },

    Run {
        result: u32,
        query: Query,
        keep: Keep,
    },
    Rows {
        result: u32,
        offset: u64,
        limit: u64,
    },
    Write {
        result: u32,
        options: output::Options,
    },
    AsTable {
        result: u32,
        name: String,
    },
    Release {
        result: u32,
    },
    Export {
        query: Query,
        options: output::Options,
    },

    Check {
        sql: String,
    },
    RecipeSql {
        recipe: String,
        parameters: Pairs,
    },
    Recipes {},
    Functions {},
    Memory {},

    /// Sets the tables and views aside for an empty set, until `Leave`.
    Enter {},
    Leave {},
}

impl Command {
    /// The text that an error's span points into.
    pub fn sql(&self) -> Option<&str> {
        match self {
            Self::Check { sql }
            | Self::Run { query: Query::Sql(sql), .. }
            | Self::Export { query: Query::Sql(sql), .. } => Some(sql),
            _ => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Sql(String),
    Recipe(String, Pairs),
}

impl From<Query> for Request {
    fn from(query: Query) -> Self {
        match query {
            Query::Sql(sql) => Self::Sql(sql),
            Query::Recipe(name, parameters) => Self::Recipe { name, parameters },
        }
    }
}
