//! The names that queries can use, and the rows that are kept for them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::recipes::Prepared;
use crate::error::{Error, Result};
use crate::exec::Shared;
use crate::function::Context;
use crate::job::Job;
use crate::plan::Query;
use crate::sql::{self, Definition, View, quote_name, same};
use crate::table::Table;

#[derive(Default, Clone)]
pub struct Catalog {
    entries: Vec<Entry>,
    /// By key.
    pub kept: HashMap<String, Kept>,
    /// Viewing as the last TV recipe defined it.
    pub viewing: Option<Arc<Prepared>>,
}

#[derive(Clone)]
struct Entry {
    name: String,
    definition: Definition,
    /// For a view, the statement that made it.
    text: Option<String>,
    cached: bool,
}

#[derive(Clone)]
pub struct Kept {
    /// `None` if they did not fit in memory.
    pub rows: Option<Arc<Shared>>,
    /// The names whose change makes them stale.
    pub uses: Vec<String>,
}

pub const VIEWING: &str = "viewing";

impl Catalog {
    fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| same(&entry.name, name))
    }

    pub fn definition(&self, name: &str) -> Option<&Definition> {
        self.entry(name).map(|entry| &entry.definition)
    }

    pub fn table(&self, name: &str) -> Option<Arc<dyn Table>> {
        if let Some(Definition::Table(table)) = self.definition(name) { Some(table.clone()) } else { None }
    }

    pub fn define(&mut self, name: &str, definition: Definition, text: Option<String>) {
        self.forget(name);
        let entry = Entry { name: name.into(), definition, text, cached: false };
        self.entries.retain(|known| !same(&known.name, name));
        self.entries.push(entry);
    }

    pub fn remove(&mut self, name: &str) {
        self.forget(name);
        self.entries.retain(|entry| !same(&entry.name, name));
        self.viewing.take_if(|viewing| same(&viewing.table, name));
    }

    pub fn set_cached(&mut self, name: &str, cached: bool) {
        self.entries
            .iter_mut()
            .filter(|entry| same(&entry.name, name))
            .for_each(|entry| entry.cached = cached);
        if !cached {
            self.kept.remove(&cache_key(name));
        }
    }

    fn forget(&mut self, name: &str) {
        self.kept.retain(|_, kept| !kept.uses.iter().any(|used| same(used, name)));
    }

    /// Each name, and whether it is a view's.
    pub fn list(&self) -> Vec<(String, bool)> {
        let mut names: Vec<_> =
            self.entries.iter().map(|entry| (entry.name.clone(), entry.text.is_some())).collect();
        if self.entry(VIEWING).is_none() && (self.viewing.is_some() || self.tv_table().is_some()) {
            names.push((VIEWING.into(), true));
        }
        names
    }

    fn tv_table(&self) -> Option<&str> {
        let is_tv = |name: &&str| self.table(name).is_some_and(|table| table.format() == "tv");
        ["input"].into_iter().chain(self.entries.iter().map(|entry| &*entry.name)).find(is_tv)
    }

    pub fn definitions(&self) -> String {
        // A view uses more names than any view that it uses, so it comes later. One that is broken is left out.
        let usable = |entry: &Entry| {
            let text = entry.text.clone()?;
            let (query, uses) = self.plan(&View::of(&entry.name).ok()?, false, &Arc::default());
            query.is_ok().then_some((uses.len(), text))
        };
        let mut views: Vec<_> = self.entries.iter().filter_map(usable).collect();
        views.sort();
        let views = views.into_iter().map(|(_, text)| text);
        let caches = self
            .entries
            .iter()
            .filter(|entry| entry.cached)
            .map(|entry| format!("cache table {}", quote_name(&entry.name)));
        views.chain(caches).map(|statement| statement + ";\n").collect()
    }

    /// A plan, and the names that it was looking for.
    pub fn plan(&self, view: &View, keep_views: bool, job: &Arc<Job>) -> (Result<Query>, Vec<String>) {
        let lookup = Lookup { catalog: self, job, keep_views, used: RefCell::default() };
        let query = sql::plan(view, &lookup, &Context { timezone: job.settings.timezone.clone() });
        (query, lookup.used.into_inner())
    }
}

fn cache_key(name: &str) -> String {
    format!("cache {}", name.to_lowercase())
}

struct Lookup<'a> {
    catalog: &'a Catalog,
    job: &'a Arc<Job>,
    keep_views: bool,
    used: RefCell<Vec<String>>,
}

impl sql::Catalog for Lookup<'_> {
    fn find(&self, name: &str, options: &[(String, String)]) -> Result<Option<(Definition, Option<String>)>> {
        self.used.borrow_mut().push(name.into());
        if !options.is_empty() {
            let Some(table) = self.catalog.table(name) else {
                return Err(Error::query(format!(
                    "Reading options need a table of files, which {name} is not."
                )));
            };
            if let Some(table) = table.read_as(options, self.job)? {
                return Ok(Some((Definition::Table(table), None)));
            }
        }
        if let Some(entry) = self.catalog.entry(name) {
            return Ok(Some((entry.definition.clone(), entry.cached.then(|| cache_key(name)))));
        }
        let viewing = match (&self.catalog.viewing, self.catalog.tv_table()) {
            _ if name != VIEWING => None,
            (Some(viewing), _) => Some(viewing.clone()),
            (None, Some(table)) => Prepared::default_viewing(table)?.map(Arc::new),
            (None, None) => None,
        };
        Ok(viewing.map(|viewing| {
            (Definition::View(viewing.view.clone()), self.keep_views.then(|| viewing.key.clone()))
        }))
    }

    fn names(&self) -> Vec<String> {
        self.catalog.list().into_iter().map(|(name, _)| name).collect()
    }

    fn can_keep(&self, key: &str) -> bool {
        self.catalog.kept.get(key).is_none_or(|kept| kept.rows.is_some())
    }
}
