//! What a Hive table's folders say: those named `key=value` are columns, and `_schema` holds its definition.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};
use crate::format::{Options, Rows};
use crate::input::{Documents, Item, Pass};
use crate::job::Job;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The keys and values in the folders of a path, still escaped.
pub fn partitions(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    folders.split('/').filter_map(|folder| folder.split_once('=')).filter(|(key, _)| !key.is_empty())
}

pub fn fill_partitions(path: &str, rows: &mut Rows) {
    let unescape = |text| percent_decode_str(text).decode_utf8().unwrap_or(text.into());
    for (key, value) in partitions(path) {
        rows.constant(&unescape(key), (value != NULL).then(|| unescape(value)).as_deref());
    }
}

/// The folder, with its final `/`, that this item defines.
pub fn defined_folder(item: &Item) -> Option<&str> {
    item.name.strip_suffix("_schema").filter(|folder| folder.is_empty() || folder.ends_with('/'))
}

/// The items without their definitions, and the options with the definition as the default `ddl`.
pub fn take_definition(items: Vec<Item>, options: Options, job: &Arc<Job>) -> Result<(Vec<Item>, Options)> {
    let (definitions, items): (Vec<_>, _) =
        items.into_iter().partition(|item| defined_folder(item).is_some());
    let mut ddl = None::<String>;
    for item in definitions.iter().filter(|_| options.ddl.is_none()) {
        let pass = Pass::new(job, None, true);
        let Some(document) = Documents::new(item, &pass).next_document()? else { continue };
        let text = String::from_utf8_lossy(document.head().bytes);
        let shape = |text: &'_ str| {
            text.split("LOCATION").next().and_then(|text| Some(text.split_once('(')?.1.to_owned()))
        };
        if text.starts_with("CREATE EXTERNAL TABLE")
            && shape(ddl.get_or_insert_with(|| text.to_string())) != shape(&text)
        {
            return Err(Error::input(format!(
                "{} defines another table than {}. Add them as two tables.",
                item.name, definitions[0].name
            )));
        }
    }
    Ok((items, options.or(Options { ddl, ..Options::default() })))
}
