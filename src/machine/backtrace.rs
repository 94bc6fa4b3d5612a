//! Where an uncaught ball was thrown, read off the frames that were waiting for the goal that threw it.
//!
//! Only addresses are kept, and they are never followed: they are compared with the program's code if anyone asks. A
//! predicate that has made its last call has no frame, and so does not appear.

use super::Machine;
use super::database::{ClauseId, PredicateId};
use super::entries::Address;
use super::registers::frame;
use crate::compile::EntryId;
use crate::error::Exception;
use crate::term::Term;

/// How many frames are looked at, from the innermost.
const FRAMES: usize = 256;

pub(super) struct Backtrace {
    ball: Term,
    addresses: Vec<Address>,
}

/// A predicate that was running, and its clause if that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    pub predicate: PredicateId,
    pub clause: Option<ClauseId>,
}

impl Machine {
    /// Unwinds from the instruction at `running`, and keeps a backtrace if nothing catches the ball.
    pub(super) fn throw_from(&mut self, exception: Exception, running: Address) -> EntryId {
        if !matches!(exception, Exception::Ball(_)) {
            return self.unwind(exception);
        }
        self.note_throw();
        // Most balls are caught, so the frames are read afterwards, unless a cleanup handler may write over them.
        let (record, entry) = (self.registers.frame, self.succeed());
        let early = (self.registers.cleanup > self.base).then(|| self.addresses(running, record, entry));
        let next = self.unwind(exception);
        if let Err(Exception::Ball(ball)) = &self.outcome {
            let addresses = early.unwrap_or_else(|| self.addresses(running, record, entry));
            self.backtrace = Some(Backtrace { ball: ball.clone(), addresses });
        }
        next
    }

    fn addresses(&self, running: Address, record: usize, entry: EntryId) -> Vec<Address> {
        let frames = std::iter::successors(Some((record, entry)), |&(record, _)| {
            let below = || (self.word(record, frame::PARENT), EntryId(self.word(record, frame::CONTINUATION) as u32));
            (record > self.base).then(below)
        });
        let waiting =
            frames.take(FRAMES).filter_map(|(_, entry)| Some(Address::of(&self.entries.code(entry)?.0.lines[0])));
        [running].into_iter().chain(waiting).collect()
    }

    /// The program's predicates that were running when `ball` was thrown, innermost first and without repeats.
    pub fn callers(&self, ball: &Term) -> Vec<Caller> {
        let Some(backtrace) = self.backtrace.as_ref().filter(|backtrace| backtrace.ball == *ball) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for predicate in self.database.ids().filter(|&id| !self.database.is_library(self.database[id].module)) {
            let (entry, clauses) = (self.database[predicate].entry, &self.database[predicate].clauses);
            let separate = clauses.stored().filter_map(|clause| Some((clauses[clause].entry()?, Some(clause))));
            for (entry, clause) in separate.chain([(entry, None)]) {
                let Some(code) = self.entries.code(entry).map(|(code, _)| code.lines.as_ptr_range()) else {
                    continue;
                };
                let place = backtrace.addresses.iter().position(|address| code.contains(&address.pointer()));
                found.extend(place.map(|place| (place, Caller { predicate, clause })));
            }
        }
        found.sort_by_key(|&(place, _)| place);
        found.into_iter().map(|(_, caller)| caller).collect()
    }
}
