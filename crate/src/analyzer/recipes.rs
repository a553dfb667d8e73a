//! Recipes become queries.

use std::sync::Arc;

use super::catalog::VIEWING;
use super::run::Task;
use super::{Analyzer, Report, Sink};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::recipe::{self, Columns, Rendered, Rule};
use crate::sql::{View, dropped_by};
use crate::table::Inspection;

/// A view that recipes share, which queries can use by name.
pub struct Prepared {
    pub view: Arc<View>,
    pub key: String,
    pub table: String,
}

impl Prepared {
    fn viewing(rendered: &Rendered) -> Result<Option<Self>> {
        let Some((_, text)) = rendered.views.iter().find(|(name, _)| name == VIEWING) else {
            return Ok(None);
        };
        Ok(Some(Self {
            view: Arc::new(labelled(text, &rendered.rules)?),
            key: text.clone(),
            table: rendered.table.clone(),
        }))
    }

    pub fn default_viewing(table: &str) -> Result<Option<Self>> {
        Self::viewing(&recipe::render("tv-programmes", &[("table".into(), table.into())], None)?)
    }
}

fn labelled(text: &str, rules: &[Rule]) -> Result<View> {
    let mut view = View::parse(text)?;
    let steps = rules
        .iter()
        .flat_map(|rule| [&rule.after, &rule.name].map(|step| (step.clone(), rule.measure.clone())));
    view.labels.tallies.extend(steps);
    Ok(view)
}

impl Analyzer {
    /// The names of the recipes that are made for such a table.
    pub fn fitting_recipes(table: &Inspection) -> Vec<&'static str> {
        let fields = (table.header == Some(false)).then_some(table.columns.len());
        recipe::fitting(&table.format, table.delimiter.as_deref().zip(fields))
    }

    /// A recipe as one query.
    pub fn recipe_sql(&self, name: &str, parameters: &[(String, String)], job: &Arc<Job>) -> Result<String> {
        Ok(self.render(name, parameters, true, job)?.sql)
    }

    /// If the recipe reads its table in another way than usual, `spells_options` has its SQL say so.
    pub fn render(
        &self,
        name: &str,
        parameters: &[(String, String)],
        spells_options: bool,
        job: &Arc<Job>,
    ) -> Result<Rendered> {
        let Rendered { table, read, .. } = recipe::render(name, parameters, None)?;
        let reread = self.table(&table).map(|files| files.read_as(&read, job)).transpose()?.flatten();
        let mut options = if reread.is_some() { read } else { Vec::new() };
        let everything =
            View::parse(&format!("select * from {}", recipe::table_reference(&table, &options)))?;
        let query = self.catalog.plan(&everything, false, job).0.map_err(Error::unplaced)?;
        let shown = query.fields.into_iter().map(|field| field.name).collect();
        let columns = reread.or(self.table(&table)).map(|files| files.columns()).unwrap_or_default();
        let hidden =
            columns.into_iter().filter(|column| column.hidden).map(|column| column.field.name).collect();
        options.retain(|_| spells_options);
        let rendered = recipe::render(name, parameters, Some(Columns { options, shown, hidden }))?;
        let Some(rule) = &rendered.dropped else { return Ok(rendered) };
        let rules: Vec<_> = rendered.rules.iter().map(|rule| &*rule.name).collect();
        let sql = dropped_by(&rendered.sql, rule).filter(|_| rules.contains(&&**rule)).ok_or_else(|| {
            Error::usage(format!(
                "The rows that {rule} drops cannot be shown. The rules are {}.",
                rules.join(", ")
            ))
        })?;
        Ok(Rendered { sql, rules: Vec::new(), views: Vec::new(), ..rendered })
    }

    pub(super) fn run_recipe(
        &mut self,
        name: &str,
        parameters: &[(String, String)],
        job: &Arc<Job>,
        sink: &mut dyn Sink,
    ) -> Result<Report> {
        // Made anew for each attempt, since a scan may find more columns.
        let task = |analyzer: &mut Self| {
            let rendered = analyzer.render(name, parameters, true, job)?;
            let mut view = labelled(&rendered.sql, &rendered.rules)?;
            if let Some(viewing) = Prepared::viewing(&rendered)? {
                let earlier = analyzer.catalog.viewing.take().filter(|earlier| earlier.key != viewing.key);
                let is_stale =
                    |key: &str| earlier.as_ref().is_some_and(|earlier| key.starts_with(&earlier.key));
                analyzer.catalog.kept.retain(|key, _| !is_stale(key));
                analyzer.catalog.viewing = Some(Arc::new(viewing));
            }
            if analyzer.keep_views {
                view.labels.kept.extend(rendered.views);
            }
            Ok(Task { view: Arc::new(view), rules: rendered.rules })
        };
        self.run(&task, job, sink).map_err(Error::unplaced)
    }
}
