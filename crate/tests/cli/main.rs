//! Runs the real binary on tiny tables.

mod access;
mod commands;
mod damage;
mod destination;
mod manual;
mod partitions;
mod recipes;
mod round_trip;
mod sandbox;
mod writers;
