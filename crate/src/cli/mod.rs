//! The command line: a host that hands files to the analyzer, and its rows to an output.

mod arguments;
mod destination;
mod inspect;
mod progress;
mod query;
mod recipes;
mod report;
mod session;
mod spark;
mod staged;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::analyzer::Request;
use crate::error::{Code, Result};
use arguments::{Arguments, Command};

pub fn main() -> ExitCode {
    match dispatch(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has had all that it wants, as with `| head`.
        Err(_) if terminal::pipe_closed() => ExitCode::SUCCESS,
        Err(error) => {
            terminal::tell(&format!("error: {error}"));
            ExitCode::from(match error.code {
                Code::Usage => 2,
                Code::Aborted => staged::INTERRUPTED,
                _ => 1,
            })
        }
    }
}

fn dispatch(command: Command) -> Result<()> {
    match command {
        Command::Run { recipe, reading, writing } => query::run(&recipe.request()?, &reading, &writing),
        Command::Sql { query, reading, writing } => query::run(&Request::Sql(query), &reading, &writing),
        Command::Inspect { reading } => inspect::run(&reading),
        Command::Recipes { recipe: None } => recipes::list(),
        Command::Recipes { recipe: Some(name) } => recipes::show(&name),
        Command::Spark(command) => spark::run(command),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "dropreduce", &mut script);
            terminal::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}
