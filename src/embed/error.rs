//! What can go wrong in an embedded engine.

use std::{fmt, io};

use super::Value;
use crate::diagnostic::Diagnostic;
use crate::error::Stop;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Everything that was reported about a program or a query that has errors.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Text(Vec<Diagnostic>),
    /// A ball that nothing caught. It is `None` if it cannot be a [`Value`].
    #[error("{diagnostic}")]
    Exception { ball: Option<Value>, diagnostic: Box<Diagnostic> },
    #[error("stopped at the limit on {0}")]
    Limit(Limit),
    #[error("interrupted")]
    Interrupted,
    /// The program called `halt/1`, which ends only its query.
    #[error("the program halted with status {0}")]
    Halted(i32),
    #[error(transparent)]
    Conversion(#[from] ConversionError),
    #[error("cannot read {name}: {cause}")]
    File { name: String, cause: io::Error },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    #[error(transparent)]
    Gabriel(crate::gabriel::Error),
    #[error(transparent)]
    Optimizer(crate::optimize::Error),
}

/// A limit that no program can catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Time,
    Inferences,
    /// The ancestors of a goal, in `learn` mode.
    Depth,
    /// In `learn` mode.
    Matches,
    /// Of a learner. A query that passes it gets an error that it can catch.
    Memory,
}

/// Why a term and a Rust value do not fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ConversionError {
    #[error("the query has no variable called {0}")]
    NoSuchVariable(String),
    #[error("a term is cyclic, or nests more than {} deep", Value::MAX_DEPTH)]
    TooDeep,
    #[error("a term would take more than the memory limit")]
    TooLarge,
    /// In serde's words.
    #[error("{0}")]
    Mismatch(String),
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        match stop {
            Stop::Interrupt => Error::Interrupted,
            Stop::Halt(status) => Error::Halted(status),
            Stop::Depth => Error::Limit(Limit::Depth),
            Stop::Budget => Error::Limit(Limit::Matches),
            Stop::Memory => Error::Limit(Limit::Memory),
            Stop::Steps => Error::Limit(Limit::Inferences),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Error {
        Error::Text(vec![diagnostic])
    }
}

impl From<crate::optimize::Error> for Error {
    fn from(error: crate::optimize::Error) -> Error {
        if let crate::optimize::Error::Stopped(stop) = error { stop.into() } else { Error::Optimizer(error) }
    }
}

impl From<crate::gabriel::Error> for Error {
    fn from(error: crate::gabriel::Error) -> Error {
        if error == crate::gabriel::Error::Interrupted { Error::Interrupted } else { Error::Gabriel(error) }
    }
}
