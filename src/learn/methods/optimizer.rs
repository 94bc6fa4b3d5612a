//! The optimiser as a learner. It rewrites the program, so what it learns costs no match to use.

use super::{Lab, Learned};
use crate::error::Stop;
use crate::learn::{Bench, Query, Store};
use crate::optimize::{Error, rival};

pub(super) fn optimize(bench: &mut Bench, examples: &[Query], start: &Store, _: Lab) -> Result<Learned, Stop> {
    let learned = Learned { examples: examples.len() as u64, ..start.clone().into() };
    match rival(bench.engine, examples.iter().map(AsRef::as_ref).collect()) {
        Ok(rival) => {
            bench.spent += rival.spent;
            Ok(Learned { program: Some(rival.program), clauses: rival.new_clauses, ..learned })
        }
        Err(Error::Stopped(stop)) => Err(stop),
        Err(Error::NoRoom) => Err(Stop::Memory),
        Err(Error::SeveralModules) => Ok(Learned { is_undecided: true, ..learned }),
    }
}
