//! Built-in jobs: SQL templates that declare their parameters and label their rules.

mod parameter;
mod template;

use std::sync::LazyLock;

use serde::Serialize;

pub use parameter::Parameter;
pub use template::{Columns, Rendered, Rule, table_reference};

use crate::error::{Error, Result, suggestion};

macro_rules! templates {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../recipes/", $folder, $name, ".sql")))),*]
    };
}

const RECIPES: &[(&str, &str)] = templates!["":
    "tv-programmes", "tv-top", "tv-ratings", "tv-flow", "tv-duplication",
    "access-clean", "access-top", "access-traffic", "url-log", "clean", "word-count", "word-sort",
];

/// What recipes import, or use as a view.
const SHARED: &[(&str, &str)] = templates!["shared/": "tv", "viewing", "words"];

#[derive(Debug, Serialize)]
pub struct Recipe {
    pub name: &'static str,
    pub description: String,
    /// The format of the tables that it is offered for.
    pub format: String,
    /// If only some tables of that format fit it.
    #[serde(skip)]
    pub shape: Option<template::Shape>,
    pub parameters: Vec<Parameter>,
    #[serde(skip)]
    pub template: &'static str,
}

pub fn list() -> &'static [Recipe] {
    static LIST: LazyLock<Vec<Recipe>> = LazyLock::new(|| {
        let describe = |&(name, template)| {
            let Rendered { description, format, shape, parameters, .. } =
                render(name, &[], None).expect("a recipe renders with its defaults");
            Recipe { name, description, format, shape, parameters, template }
        };
        RECIPES.iter().map(describe).collect()
    });
    &LIST
}

pub fn find(name: &str) -> Result<&'static Recipe> {
    list().iter().find(|recipe| recipe.name == name).ok_or_else(|| unknown(name))
}

/// A recipe's SQL. Until the table's `columns` are known it serves only to learn how the table is to be read.
pub fn render(name: &str, given: &[(String, String)], columns: Option<Columns>) -> Result<Rendered> {
    if RECIPES.iter().all(|(known, _)| *known != name) {
        return Err(unknown(name));
    }
    template::render(name, given, columns)
}

fn unknown(name: &str) -> Error {
    let names = || RECIPES.iter().map(|(name, _)| *name);
    let all = names().collect::<Vec<_>>().join(", ");
    Error::usage(format!("There is no recipe {name}.{} The recipes are {all}.", suggestion(name, names())))
}
