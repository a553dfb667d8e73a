//! SQL against answers recorded from Apache Spark, and the functions against their reference and libraries.

mod answers;
mod kernels;
mod reference;
mod render;
