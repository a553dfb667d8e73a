//! Counts, totals and top-N over large logs, as chunked map/reduce.
//!
//! Hosts use [`analyzer::Analyzer`]. docs/architecture.md shows how the modules fit together.

// Only the wasm is built with unstable features, which its threads need anyway.
#![cfg_attr(target_arch = "wasm32", feature(alloc_error_hook))]

pub mod analyzer;
pub mod batch;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod error;
mod exec;
pub mod format;
pub mod function;
pub mod input;
pub mod job;
mod lock;
pub mod memory;
pub mod output;
mod plan;
pub mod recipe;
#[cfg(not(target_arch = "wasm32"))]
pub mod spark;
pub mod sql;
pub mod table;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
