//! The commands under `spark`.

use std::io::{Write, stdin};

use clap::Subcommand;

use super::arguments::{Reading, Recipe};
use super::session::Session;
use super::terminal::Stdout;
use crate::analyzer::Request;
use crate::error::{Error, Result};
use crate::spark::{self, Sample};

pub const EXAMPLES: &str = "\
The inputs are a sample, which fixes the format and the columns. The job takes the real inputs.

Example:
  dropreduce spark run tv-top one-day/ -p n=20 > job.py
  spark-submit --files \"$(which dropreduce)\" job.py hdfs:///logs/tv hdfs:///reports/top";

#[derive(Subcommand)]
pub enum Command {
    /// Print a PySpark job that runs a built-in job
    #[command(after_help = EXAMPLES, mut_arg("inputs", |inputs| inputs.required(true)))]
    Run {
        #[command(flatten)]
        recipe: Recipe,
        #[command(flatten)]
        reading: Reading,
    },
    /// Print a PySpark job that runs Spark SQL
    #[command(after_help = EXAMPLES, mut_arg("inputs", |inputs| inputs.required(true)))]
    Sql {
        /// One or more statements; the rows are those of the last
        query: String,
        #[command(flatten)]
        reading: Reading,
    },
    /// What a job's executors run
    #[command(hide = true)]
    Read {
        shape: String,
        #[arg(long)]
        rejects: bool,
    },
}

pub fn run(command: Command) -> Result<()> {
    let (request, reading) = match command {
        Command::Run { recipe, reading } => (recipe.request()?, reading),
        Command::Sql { query, reading } => (Request::Sql(query), reading),
        Command::Read { shape, rejects } => return spark::read(&shape, rejects, &mut stdin().lock(), Stdout),
    };
    let Session { job, tables, .. } = Session::open(&reading)?;
    let names: Vec<_> = tables.iter().map(|(name, _)| name.as_str()).collect();
    let sample = |(name, files): &(String, _)| {
        let options = super::session::options(name, &names, &reading.read)?;
        Ok(Sample { name: name.clone(), files: Clone::clone(files), options })
    };
    let samples = tables.iter().map(sample).collect::<Result<_>>()?;
    let written = Stdout.write_all(spark::job(&request, samples, &job)?.as_bytes());
    written.map_err(|error| Error::output(format!("The job cannot be written: {error}.")))
}
