//! Sorts a drop of several kinds of file into tables, and names them.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::files::Files;
use super::hive;
use super::sample::{self, Sample};
use crate::error::Result;
use crate::format::{Known, Options};
use crate::input::{Item, Source};
use crate::job::Job;

/// The most files that are looked at.
const LOOKS: usize = 64;

/// The name of a drop's only table, or of the only one that is not plain text such as a README.
const INPUT: &str = "input";

pub struct Sorted {
    /// The largest first. Names are distinct, and need no quoting unless they are SQL keywords.
    pub tables: Vec<(String, Arc<Files>)>,
    /// One for each group of files that is in no table.
    pub warnings: Vec<String>,
}

/// Files of one format whose columns are much the same.
struct Kind {
    format: &'static str,
    columns: Vec<Known>,
    members: Vec<usize>,
}

pub fn sort_into_tables(sources: Vec<Arc<dyn Source>>, options: &Options, job: &Arc<Job>) -> Result<Sorted> {
    let (definitions, items): (Vec<_>, Vec<_>) =
        sample::items(&sources)?.into_iter().partition(|item| hive::defined_folder(item).is_some());
    let pick = |members: &[usize]| {
        let picked = members.iter().map(|&index| &items[index]);
        let defines = |definition: &&Item| {
            picked.clone().any(|item| {
                hive::defined_folder(definition).is_some_and(|folder| item.name.starts_with(folder))
            })
        };
        picked.clone().chain(definitions.iter().filter(defines)).cloned().collect::<Vec<_>>()
    };
    let (mut kinds, mut warnings) = (Vec::<Kind>::new(), Vec::new());
    let groups = groups(&items);
    for members in groups.iter().filter(|_| groups.len() > 1) {
        let largest = members.iter().copied().max_by_key(|&index| items[index].size);
        let (largest, options) = hive::take_definition(pick(largest.as_slice()), options.clone(), job)?;
        let sample = match Sample::of(&largest, options, job)? {
            Ok(sample) => sample,
            Err(unreadable) => {
                let others = if members.len() > 1 {
                    format!(" and {} like it", members.len() - 1)
                } else {
                    String::new()
                };
                warnings.extend(unreadable.first().map(|file| format!("Skipped {file}{others}.")));
                continue;
            }
        };
        let kind = Kind {
            format: sample.format.name(),
            columns: sample.schema.columns().into(),
            members: members.clone(),
        };
        match kinds.iter_mut().find(|known| known.is_like(&kind, &items)) {
            Some(known) => known.members.extend(members),
            None => kinds.push(kind),
        }
    }
    let mut parts: Vec<_> = kinds.into_iter().map(|kind| kind.members).collect();
    if parts.is_empty() {
        parts.push((0..items.len()).collect());
    }
    parts.sort_by_key(|members| Reverse(members.iter().map(|&index| items[index].size).sum::<u64>()));
    let (mut tables, mut taken) = (Vec::new(), HashSet::new());
    for mut members in parts {
        members.sort_unstable();
        let files = Files::of_items(pick(&members), options.clone(), job)?;
        let name = name(&files);
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        tables.push((free.unwrap_or(name), files));
    }
    if let [(name, main), notes @ ..] = &mut tables[..]
        && notes.iter().all(|(name, files)| {
            files.format.name() == "text" && main.format.name() != "text" && name != INPUT
        })
    {
        *name = INPUT.into();
    }
    Ok(Sorted { tables, warnings })
}

/// Groups of files to be judged by one member: each file alone if they are few, else those named alike.
fn groups(items: &[Item]) -> Vec<Vec<usize>> {
    let keys: [fn(&str) -> String; 3] = [
        |path| path.into(),
        |path| path.replace(|letter: char| letter.is_ascii_digit(), ""),
        |path| file_name(path).rsplit_once('.').map_or("", |(_, end)| end).replace(char::is_numeric, ""),
    ];
    let group_by = |key: fn(&str) -> String| {
        let (mut numbers, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for (index, item) in items.iter().enumerate() {
            let number = *numbers.entry(key(&item.name)).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(index);
        }
        (groups.len() <= LOOKS).then_some(groups)
    };
    keys.into_iter().find_map(group_by).unwrap_or_else(|| vec![(0..items.len()).collect()])
}

impl Kind {
    fn is_like(&self, other: &Self, items: &[Item]) -> bool {
        let names: HashSet<_> = self.columns.iter().map(|column| column.name.to_lowercase()).collect();
        let shared =
            other.columns.iter().filter(|column| names.contains(&column.name.to_lowercase())).count();
        let (fewer, more) = (names.len().min(other.columns.len()), names.len().max(other.columns.len()));
        let stem = |kind: &Self| letters(stem(&items[kind.members[0]].name));
        let types = |kind: &Self| kind.columns.iter().map(Known::ty).collect::<Vec<_>>();
        self.format == other.format
            && if names.contains("c1") {
                // Numbered columns are shared by any two files without a header.
                shared == more && (types(self) == types(other) || stem(self) == stem(other))
            } else {
                shared == fewer && 3 * shared >= 2 * more
                    || 5 * shared >= 4 * more
                    || shared > 0 && stem(self) == stem(other)
            }
    }
}

/// A lone file's name, else the files' name but for its numbers, else their folder's, else their format's.
fn name(files: &Files) -> String {
    let paths: Vec<_> = files.items.iter().map(|item| item.name.as_str()).collect();
    let first = paths.first().copied().unwrap_or_default();
    let own = if paths.len() == 1 { identifier(stem(first)) } else { letters(stem(first)) };
    let is_shared = paths.len() == 1 || paths.iter().all(|path| letters(stem(path)) == own);
    let folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    let common = folders
        .filter(|folder| !folder.trim_end_matches('/').rsplit('/').take(1).any(|last| last.contains('=')))
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)));
    let folder = common.map(|folder| identifier(stem(folder.trim_end_matches('/'))));
    let is_telling = is_shared && !own.starts_with("part") && files.format.name() != "tv";
    let mut names = is_telling.then_some(own).into_iter().chain(folder);
    match names.find(|name| name.contains(char::is_alphabetic)) {
        Some(name) if name.starts_with(char::is_numeric) => format!("t_{name}"),
        Some(name) => name,
        None => files.format.name().into(),
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem(path: &str) -> &str {
    file_name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default()
}

fn letters(name: &str) -> String {
    identifier(&name.replace(|letter: char| letter.is_ascii_digit(), " "))
}

fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase()
}
