//! The commands and their options, which are also `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;

use crate::analyzer::Request;
use crate::output::{Compression, Format};

const EXAMPLES: &str = "\
Examples:
  dropreduce inspect logs/
  dropreduce run access-top access.log.gz -p by=path -p n=20
  dropreduce run tv-top week/ -o top.xlsx
  dropreduce sql 'select brand, sum(units) from input group by brand' sales.csv
  dropreduce sql 'select * from a join b using (id)' a=users.csv b=orders.csv
  zcat *.gz | dropreduce run access-clean - --partition-by province -o clean/

Exit status: 0 on success, 1 when the job fails, 2 on wrong usage.";

const RUN_EXAMPLES: &str = "\
Examples:
  dropreduce run word-count novel.txt -p n=20
  dropreduce run url-log urls/ -p 'match=baidu|sina' --to hive --compress bz2 -o visits";

const SQL_EXAMPLES: &str = "\
Examples:
  dropreduce sql 'select status, count(*) from input group by status' access.log
  dropreduce sql 'select * from a join b using (id)' a=users.csv b=orders.txt --read b.columns=id,item";

#[derive(Parser)]
#[command(name = "dropreduce", version, about, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a built-in job
    #[command(after_help = RUN_EXAMPLES, mut_arg("inputs", |inputs| inputs.required(true)))]
    Run {
        #[command(flatten)]
        recipe: Recipe,
        #[command(flatten)]
        reading: Reading,
        #[command(flatten)]
        writing: Writing,
    },
    /// Run Spark SQL over files
    #[command(after_help = SQL_EXAMPLES)]
    Sql {
        /// One or more statements; the rows are those of the last
        query: String,
        #[command(flatten)]
        reading: Reading,
        #[command(flatten)]
        writing: Writing,
    },
    /// Show the format, encoding, columns and first rows of files, and the recipes that fit
    #[command(mut_arg("inputs", |inputs| inputs.required(true)))]
    Inspect {
        #[command(flatten)]
        reading: Reading,
    },
    /// List the recipes, or show one's parameters and SQL
    Recipes { recipe: Option<String> },
    /// Print a job that runs on an Apache Spark cluster
    #[command(subcommand, after_help = super::spark::EXAMPLES)]
    Spark(super::spark::Command),
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Recipe {
    /// One of the names that `dropreduce recipes` lists
    recipe: String,
    /// A parameter of the recipe
    #[arg(short, long = "param", value_name = "KEY=VALUE", value_parser = pair)]
    parameters: Vec<(String, String)>,
}

impl Recipe {
    /// A wrong name fails before any file is read.
    pub fn request(self) -> crate::error::Result<Request> {
        crate::recipe::find(&self.recipe)?;
        Ok(Request::Recipe { name: self.recipe, parameters: self.parameters })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// Files, folders or - for standard input, which form the table `input`; NAME=PATH adds to the table NAME
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath, help_heading = None)]
    pub inputs: Vec<PathBuf>,
    #[arg(long, value_name = "[TABLE.]KEY=VALUE", value_parser = pair, help = read_help())]
    pub read: Vec<(String, String)>,
    /// Fail at the first unreadable record or skipped file
    #[arg(long)]
    pub strict: bool,
    /// The zone of Unix times, such as Asia/Shanghai or +08:00 [default: this machine's]
    #[arg(long, value_name = "ZONE", value_parser = zone, allow_hyphen_values = true)]
    pub timezone: Option<TimeZone>,
    /// Stop a job that needs more memory than this, such as 8G [default: 80% of this machine's]
    #[arg(long, value_name = "BYTES", value_parser = size)]
    pub memory_limit: Option<usize>,
    /// Never changes a result [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// The input that a thread takes at a time. Never changes a result
    #[arg(long, value_name = "BYTES", value_parser = chunk_size)]
    pub chunk_size: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Writing")]
pub struct Writing {
    /// Write here, whole or not at all. A name that ends in .gz or .bz2 is compressed
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// [default: from the name given to -o, else table on a terminal and tsv in a pipe]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = format())]
    pub to: Option<Format>,
    /// Compress as gz or bz2
    #[arg(long, value_name = "CODEC")]
    pub compress: Option<Compression>,
    /// With -o DIR, write DIR/COLUMN=VALUE/part-00000.EXT for each value. Repeat it to nest folders
    #[arg(long, value_name = "COLUMN", requires = "output")]
    pub partition_by: Vec<String>,
    /// Write csv for programs: no BOM, no ' before formulas, every digit
    #[arg(long)]
    pub exact: bool,
    /// Write every unreadable record here, as JSON Lines
    #[arg(long, value_name = "PATH")]
    pub rejects: Option<PathBuf>,
    /// Report only warnings and errors
    #[arg(short, long)]
    pub quiet: bool,
}

fn read_help() -> String {
    format!("A reading option, for every table or for one: {}", crate::format::Options::KEYS.join(", "))
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse::<Format>())
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.trim().into(), value.into())).ok_or("write KEY=VALUE")
}

fn zone(name: &str) -> Result<TimeZone, &'static str> {
    DateTimeParser::new()
        .parse_time_zone(name)
        .map_err(|_| "write a zone such as Asia/Shanghai, UTC or +08:00")
}

/// Bytes, or a number of K, M, G or T, which are powers of 1024.
fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "K", "M", "G", "T"].iter().position(|known| *known == unit.trim_end_matches(['I', 'B']));
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(power)
        .map(|(number, power)| number * 1024_f64.powi(power as i32));
    bytes
        .filter(|bytes| *bytes >= 1.0)
        .map(|bytes| bytes as usize)
        .ok_or("write a size such as 4096, 512M or 8G")
}

fn chunk_size(text: &str) -> Result<usize, &'static str> {
    Some(size(text)?).filter(|bytes| *bytes <= 256 << 20).ok_or("a chunk is at most 256M")
}
