//! Past one machine: a PySpark job that runs a request's SQL, and the reader that its executors start.
//!
//! The job hands each task's bytes to `dropreduce spark read`, which hands rows back, both as Arrow streams.

mod job;
mod pieces;
mod reader;
mod shape;
mod statements;

pub use job::{Sample, job};
pub use reader::read;
