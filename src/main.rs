//! The `hindsight` command.

#[cfg(target_os = "linux")]
mod allocator;

use std::process::ExitCode;

use clap::Parser;
use hindsight::repl::{self, Arguments};

fn main() -> ExitCode {
    ExitCode::from(repl::run(Arguments::parse()))
}
