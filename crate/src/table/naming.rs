//! A table's name, from the paths of its files.

/// A lone file's name, else the files' name but for its numbers, else their folder's, else their format's.
pub fn name(paths: &[&str], format: &str) -> String {
    let first = paths.first().copied().unwrap_or_default();
    let own = if paths.len() == 1 { identifier(stem(first)) } else { letters(stem(first)) };
    let is_shared = paths.len() == 1 || paths.iter().all(|path| letters(stem(path)) == own);
    let folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    let common = folders
        .filter(|folder| !folder.trim_end_matches('/').rsplit('/').take(1).any(|last| last.contains('=')))
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let folder = common.map(|folder| identifier(stem(folder.trim_end_matches('/'))));
    let is_telling = is_shared && !own.starts_with("part") && format != "tv";
    let mut names = is_telling.then_some(own).into_iter().chain(folder);
    match names.find(|name| name.contains(char::is_alphabetic)) {
        Some(name) if name.starts_with(char::is_numeric) => format!("t_{name}"),
        Some(name) => name,
        None => format.into(),
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    file_name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default()
}

pub fn letters(name: &str) -> String {
    identifier(&name.replace(|letter: char| letter.is_ascii_digit(), " "))
}

fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
