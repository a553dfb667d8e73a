//! Carrying what is known of one table's columns to another's, as from a sample to the tasks of a cluster.

use std::sync::Arc;

use super::files::Files;
use super::sample::{self, Sample};
use crate::batch::Type;
use crate::error::Result;
use crate::format::{Guess, Known, Options};
use crate::input::Source;
use crate::job::Job;

impl Files {
    /// Like [`Self::open`], but it is no error if there is nothing but empty files.
    pub fn open_unless_blank(
        source: Arc<dyn Source>,
        options: Options,
        job: &Arc<Job>,
    ) -> Result<Option<Arc<Self>>> {
        let items = sample::items(&[source])?;
        if Sample::of(&items, options.clone(), job)?.is_err_and(|unreadable| unreadable.is_empty()) {
            return Ok(None);
        }
        Self::of_items(items, options, job).map(Some)
    }

    /// For each column, what its values have shown; `None` if its type is declared.
    pub fn guesses(&self) -> Vec<Option<Guess>> {
        self.select(Vec::new()).schema.columns().iter().map(Known::guess).collect()
    }

    /// Takes in a column as another table knows it.
    pub fn assume(&self, name: &str, ty: &Type, guess: Option<Guess>) {
        let known =
            guess.map_or_else(|| Known::declared(name, ty.clone()), |guess| Known::guessed(name, guess));
        self.learn(std::iter::once(known));
    }

    /// The `CREATE TABLE` statement by which Hive text is read.
    pub fn definition(&self) -> Option<&str> {
        self.recogniser.options.ddl.as_deref()
    }
}
