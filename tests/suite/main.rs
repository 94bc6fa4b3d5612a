//! The integration tests, in one binary.

mod awkward;
mod embedding;
mod engine;
mod fuzz;
mod gabriel;
mod interrupts;
mod learn;
mod mishaps;
mod optimize;
mod programs;
mod released;
mod running;
mod syntax;
mod top_level;
