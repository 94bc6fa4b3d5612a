//! The commands of speedup learning. They read options and files, call `crate::learn`, and show what it returns.
//!
//! A command sets the engine's store only as its last step, so one that fails or is interrupted changes nothing.

mod compare;
mod curve;
mod domain;
mod options;
mod plot;
mod rules;
mod training;
mod workload;

pub use compare::Compare;
pub use curve::Curve;
pub use domain::Describe;
pub use rules::{Rules, report_missing_rules};
pub use training::{Learn, Macro, StopAtMin};

use super::Session;
use crate::syntax::write_atom;
use crate::term::Functor;

/// `name/arity`.
fn indicator(session: &Session, functor: Functor) -> String {
    let mut text = String::new();
    write_atom(&mut text, session.engine.name(functor.name()), false);
    format!("{text}/{}", functor.arity())
}

/// `after` as a multiple of `before`, which is 1 if both are 0.
fn ratio(after: f64, before: f64) -> f64 {
    if after == before { 1.0 } else { after / before }
}
