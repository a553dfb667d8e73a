//! Sorts a drop of several kinds of file into tables.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::files::Files;
use super::hive;
use super::naming::{file_name, letters, name, stem};
use super::sample::{self, Sample};
use crate::error::Result;
use crate::format::{Known, Options};
use crate::input::{Documents, Entry, Item, Pass, Share, Source};
use crate::job::Job;

/// The most files that are looked at whatever their names.
const LOOKS: usize = 64;

/// The bytes of tars that are unpacked to see what is in them, and the least that a member counts for.
const UNPACKED: u64 = 256 << 20;
const SMALLEST: u64 = 64 << 10;

/// The name of a drop's only table, or of the only one that is not plain text such as a README.
const INPUT: &str = "input";

pub struct Sorted {
    /// The largest first. Names are distinct, and need no quoting unless they are SQL keywords.
    pub tables: Vec<(String, Arc<Files>)>,
    /// One for each group of files that is in no table.
    pub warnings: Vec<String>,
}

/// An item, or a member of one that is a tar.
#[derive(Clone)]
struct File {
    item: usize,
    name: String,
    size: u64,
}

/// Files of one format whose columns are much the same.
struct Kind {
    format: &'static str,
    columns: Vec<Known>,
    files: Vec<File>,
}

struct Sorter<'a> {
    items: Vec<Item>,
    definitions: Vec<Item>,
    options: &'a Options,
    job: &'a Arc<Job>,
    /// By item: the members that have been seen, if it is a tar. Any further ones go with the last.
    members: Vec<Vec<String>>,
    kinds: Vec<Kind>,
    warnings: Vec<String>,
}

pub fn sort_into_tables(sources: Vec<Arc<dyn Source>>, options: &Options, job: &Arc<Job>) -> Result<Sorted> {
    let (definitions, items): (Vec<_>, Vec<_>) =
        sample::items(&sources)?.into_iter().partition(|item| hive::defined_folder(item).is_some());
    let file = |(item, Item { name, size, .. }): (_, &Item)| File { item, name: name.clone(), size: *size };
    let files: Vec<_> = items.iter().enumerate().map(file).collect();
    let members = vec![Vec::new(); items.len()];
    let mut sorter =
        Sorter { items, definitions, options, job, members, kinds: Vec::new(), warnings: Vec::new() };
    sorter.sort(&files)?;

    let mut parts: Vec<_> = sorter.kinds.drain(..).map(|kind| kind.files).collect();
    if parts.is_empty() {
        sorter.members.iter_mut().for_each(Vec::clear);
        parts.push(files);
    }
    parts.sort_by_key(|files| Reverse(files.iter().map(|file| u128::from(file.size)).sum::<u128>()));
    let (mut tables, mut taken) = (Vec::new(), HashSet::new());
    for mut files in parts {
        files.sort_by_key(|file| file.item);
        let table = Files::of_items(sorter.items_of(&files), options.clone(), job)?;
        let name = name(&files.iter().map(|file| &*file.name).collect::<Vec<_>>(), table.format.name());
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| taken.insert(name.clone()));
        tables.push((free.unwrap_or(name), table));
    }
    if let [(name, main), notes @ ..] = &mut tables[..]
        && notes.iter().all(|(name, files)| {
            files.format.name() == "text" && main.format.name() != "text" && name != INPUT
        })
    {
        *name = INPUT.into();
    }
    Ok(Sorted { tables, warnings: sorter.warnings })
}

impl Sorter<'_> {
    /// Finds no kinds if the files are evidently one.
    fn sort(&mut self, files: &[File]) -> Result<()> {
        let mut room = UNPACKED;
        if files.len() <= LOOKS && self.definitions.is_empty() {
            files.iter().try_for_each(|file| self.sort_members(file.item, &mut room))?;
        }
        let loose: Vec<_> = files.iter().filter(|file| self.members[file.item].is_empty()).collect();
        let groups = groups(&loose);
        if groups.len() == 1 && loose.len() == files.len() {
            return Ok(());
        }
        for group in groups {
            let group: Vec<_> = group.into_iter().map(|index| loose[index].clone()).collect();
            let largest = self.items_of(group.iter().max_by_key(|file| file.size).cloned().as_slice());
            let (largest, options) = hive::take_definition(largest, self.options.clone(), self.job)?;
            self.place(Sample::of(&largest, options, self.job)?, group);
        }
        Ok(())
    }

    /// A tar has no directory, so its members are judged as it is unpacked.
    fn sort_members(&mut self, item: usize, room: &mut u64) -> Result<()> {
        let mut documents =
            Documents::new(&self.items[item], &Pass::new(self.job, self.options.encoding, true));
        let mut latest: Option<(String, usize)> = None;
        while (*room > 0 || latest.is_none() && !self.members[item].is_empty())
            && let Some(mut document) = documents.next_document()?
            && documents.is_in_archive()
        {
            let Entry { name, size } = document.entry.clone();
            *room = room.saturating_sub(size.max(SMALLEST));
            self.members[item].push(name.clone());
            let (pattern, file) = (without_digits(&name), File { item, name, size });
            match &latest {
                Some((like, kind)) if *like == pattern && self.members[item].len() > LOOKS => {
                    self.kinds[*kind].files.push(file);
                }
                _ => {
                    let sample = Sample::of_document(&mut document, self.options, self.job)?;
                    latest = self.place(sample, vec![file]).map(|kind| (pattern, kind));
                }
            }
        }
        Ok(())
    }

    /// Gives the index of the kind that the files are of, if they can be read.
    fn place(&mut self, sample: Result<Sample, Vec<String>>, files: Vec<File>) -> Option<usize> {
        let sample = sample.map_err(|unreadable| {
            let others =
                if files.len() > 1 { format!(" and {} like it", files.len() - 1) } else { String::new() };
            self.warnings.extend(unreadable.first().map(|file| format!("Skipped {file}{others}.")));
        });
        let Sample { format, schema, .. } = sample.ok()?;
        let kind = Kind { format: format.name(), columns: schema.columns().into(), files };
        let index = self.kinds.iter().position(|known| known.is_like(&kind)).unwrap_or(self.kinds.len());
        match self.kinds.get_mut(index) {
            Some(known) => known.files.extend(kind.files),
            None => self.kinds.push(kind),
        }
        Some(index)
    }

    /// The items that hold these files, and the definitions of their folders.
    fn items_of(&self, files: &[File]) -> Vec<Item> {
        let item = |files: &[File]| {
            let (item, members) = (self.items[files[0].item].clone(), &self.members[files[0].item]);
            let Some(last) = members.last() else { return item };
            let own: HashSet<_> = files.iter().map(|file| file.name.clone()).collect();
            let share = match own.contains(last) {
                true => Share::AllBut(members.iter().filter(|name| !own.contains(*name)).cloned().collect()),
                false => Share::Only(own),
            };
            item.narrowed(share)
        };
        let defines = |definition: &&Item| {
            hive::defined_folder(definition)
                .is_some_and(|folder| files.iter().any(|file| file.name.starts_with(folder)))
        };
        let items = files.chunk_by(|left, right| left.item == right.item).map(item);
        items.chain(self.definitions.iter().filter(defines).cloned()).collect()
    }
}

fn without_digits(path: &str) -> String {
    path.replace(|letter: char| letter.is_ascii_digit(), "")
}

/// Groups of files to be judged by one member: each file alone if they are few, else those named alike.
fn groups(files: &[&File]) -> Vec<Vec<usize>> {
    let keys: [fn(&str) -> String; 3] = [
        |path| path.into(),
        without_digits,
        |path| file_name(path).rsplit_once('.').map_or("", |(_, end)| end).replace(char::is_numeric, ""),
    ];
    let group_by = |key: fn(&str) -> String| {
        let (mut numbers, mut groups) = (HashMap::new(), Vec::<Vec<usize>>::new());
        for (index, file) in files.iter().enumerate() {
            let number = *numbers.entry(key(&file.name)).or_insert(groups.len());
            groups.resize_with(groups.len().max(number + 1), Vec::new);
            groups[number].push(index);
        }
        (groups.len() <= LOOKS).then_some(groups)
    };
    keys.into_iter().find_map(group_by).unwrap_or_else(|| vec![(0..files.len()).collect()])
}

impl Kind {
    fn is_like(&self, other: &Self) -> bool {
        let names: HashSet<_> = self.columns.iter().map(|column| column.name.to_lowercase()).collect();
        let shared =
            other.columns.iter().filter(|column| names.contains(&column.name.to_lowercase())).count();
        let (fewer, more) = (names.len().min(other.columns.len()), names.len().max(other.columns.len()));
        let stem = |kind: &Self| letters(stem(&kind.files[0].name));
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
