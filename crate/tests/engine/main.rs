//! The planner, the executor and the TV recipes, through `Analyzer`. What SQL means is in the `.slt` files.

mod audience;
mod errors;
mod keeping;
mod session;
mod strategies;
mod tv;
