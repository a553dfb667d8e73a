//! Built-in jobs: SQL templates that declare their parameters and label their rules.

mod parameter;
mod template;

use serde::Serialize;

pub use parameter::Parameter;
pub use template::{Columns, Rendered, Rule, table_reference};

use crate::error::{Error, Result, suggestion};

struct Template {
    name: &'static str,
    text: &'static str,
}

/// A recipe and the tables that it is offered for, which are known without the cost of rendering it.
struct Listed {
    template: Template,
    format: &'static str,
    /// If it fits only files without a header, their delimiter and number of fields.
    shape: Option<(&'static str, usize)>,
}

macro_rules! template {
    ($folder:literal, $name:literal) => {
        Template { name: $name, text: include_str!(concat!("../../recipes/", $folder, $name, ".sql")) }
    };
}

macro_rules! recipe {
    ($name:literal for $format:literal) => {
        Listed { template: template!("", $name), format: $format, shape: None }
    };
}

const RECIPES: &[Listed] = &[
    recipe!("tv-programmes" for "tv"),
    recipe!("tv-top" for "tv"),
    recipe!("tv-ratings" for "tv"),
    recipe!("tv-flow" for "tv"),
    recipe!("tv-duplication" for "tv"),
    recipe!("access-clean" for "access"),
    recipe!("access-top" for "access"),
    recipe!("access-traffic" for "access"),
    Listed { shape: Some(("|", 4)), ..recipe!("url-log" for "csv") },
    recipe!("clean" for "csv"),
    recipe!("word-count" for "text"),
    recipe!("word-sort" for "text"),
];

/// What recipes import, or use as a view.
const SHARED: &[Template] =
    &[template!("shared/", "tv"), template!("shared/", "viewing"), template!("shared/", "words")];

#[derive(Debug, Serialize)]
pub struct Recipe {
    pub name: &'static str,
    pub description: String,
    /// The format of the tables that it is offered for.
    pub format: &'static str,
    pub parameters: Vec<Parameter>,
    #[serde(skip)]
    pub template: &'static str,
}

pub fn list() -> Result<Vec<Recipe>> {
    RECIPES.iter().map(|listed| find(listed.template.name)).collect()
}

pub fn find(name: &str) -> Result<Recipe> {
    let Listed { template, format, .. } = listed(name)?;
    let Rendered { description, parameters, .. } = template::render(name, &[], None)?;
    Ok(Recipe { name: template.name, description, format, parameters, template: template.text })
}

/// The names of the recipes for a format. A `shape` is the delimiter and number of fields of files without a header.
pub fn fitting(format: &str, shape: Option<(&str, usize)>) -> Vec<&'static str> {
    let fits =
        |listed: &&Listed| listed.format == format && (listed.shape.is_none() || listed.shape == shape);
    RECIPES.iter().filter(fits).map(|listed| listed.template.name).collect()
}

/// A recipe's SQL. Until the table's `columns` are known it serves only to learn how the table is to be read.
pub fn render(name: &str, given: &[(String, String)], columns: Option<Columns>) -> Result<Rendered> {
    template::render(listed(name)?.template.name, given, columns)
}

fn listed(name: &str) -> Result<&'static Listed> {
    RECIPES.iter().find(|listed| listed.template.name == name).ok_or_else(|| {
        let names = || RECIPES.iter().map(|listed| listed.template.name);
        let all = names().collect::<Vec<_>>().join(", ");
        Error::usage(format!(
            "There is no recipe {name}.{} The recipes are {all}.",
            suggestion(name, names())
        ))
    })
}
