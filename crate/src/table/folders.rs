//! Hive's partitions: folders named `key=value` are columns.

use percent_encoding::percent_decode_str;

use crate::format::Rows;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The keys and values in the folders of a path, still escaped.
pub fn pairs(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders);
    folders.split('/').filter_map(|folder| folder.split_once('=')).filter(|(key, _)| !key.is_empty())
}

pub fn fill(path: &str, rows: &mut Rows) {
    let unescape = |text| percent_decode_str(text).decode_utf8().unwrap_or(text.into());
    for (key, value) in pairs(path) {
        rows.constant(&unescape(key), (value != NULL).then(|| unescape(value)).as_deref());
    }
}
