//! An analyzer's tables, as JavaScript sees them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use crate::analyzer::Analyzer;
use crate::batch::{Batch, Field};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::table::{Files, Inspection, Rows, Table};

#[derive(Default)]
pub struct Workspace {
    pub analyzer: Analyzer,
    /// By name in lower case.
    tables: HashMap<String, Held>,
}

pub enum Held {
    Files(Arc<Files>),
    Rows(Vec<Field>, Vec<Batch>),
}

#[derive(Serialize)]
pub struct Description {
    name: String,
    recipes: Vec<String>,
    #[serde(flatten)]
    pub inspection: Inspection,
}

impl Held {
    /// What the table looks like, with its first `rows` rows.
    pub fn inspect(&self, rows: usize, job: &Arc<Job>) -> Result<Inspection> {
        let (fields, batches) = match self {
            Self::Files(files) => return files.inspect(rows, job),
            Self::Rows(fields, batches) => (fields, batches),
        };
        let types: Vec<_> = fields.iter().map(|field| field.ty.clone()).collect();
        Ok(Inspection {
            format: "rows".into(),
            encoding: None,
            delimiter: None,
            header: None,
            columns: fields.clone(),
            files: Vec::new(),
            file_count: 0,
            bytes: 0,
            notes: Vec::new(),
            warnings: Vec::new(),
            rows: Batch::concat(&super::kept::slice(batches, 0, rows as u64), &types)?,
        })
    }
}

impl Workspace {
    pub fn get(&self, name: &str) -> Result<&Held> {
        self.tables
            .get(&name.to_lowercase())
            .ok_or_else(|| Error::usage(format!("There is no table {name}.")))
    }

    pub fn files(&self, name: &str) -> Result<&Arc<Files>> {
        match self.get(name)? {
            Held::Files(files) => Ok(files),
            Held::Rows(..) => Err(Error::usage(format!("{name} is a result, and is not read from files."))),
        }
    }

    /// Replaces any table of that name, unless this one cannot be read.
    pub fn add(&mut self, name: &str, table: Held, job: &Arc<Job>) -> Result<Description> {
        if name.trim().is_empty() {
            return Err(Error::usage("A table needs a name."));
        }
        let inspection = table.inspect(0, job)?;
        Ok(self.insert(name, table, inspection))
    }

    pub fn insert(&mut self, name: &str, table: Held, inspection: Inspection) -> Description {
        let scanned: Arc<dyn Table> = match &table {
            Held::Files(files) => files.clone(),
            Held::Rows(fields, batches) => Arc::new(Rows::new(fields.clone(), batches.clone())),
        };
        self.analyzer.set_table(name, scanned);
        self.tables.insert(name.to_lowercase(), table);
        self.describe(name, inspection)
    }

    pub fn describe(&self, name: &str, inspection: Inspection) -> Description {
        let recipes = Analyzer::fitting_recipes(&inspection).iter().map(ToString::to_string).collect();
        Description { name: name.into(), recipes, inspection }
    }

    pub fn remove(&mut self, name: &str) {
        self.analyzer.remove_table(name);
        self.tables.remove(&name.to_lowercase());
    }

    /// `name`, numbered if need be so that no table has it.
    pub fn free_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let is_free = |name: &String| self.get(name).is_err();
        [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}
