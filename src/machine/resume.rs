//! Letting the clauses that are running see a change that all code depends on.

use super::Machine;
use super::registers::frame;
use super::routines::Routine;
use crate::compile::{EntryId, Resumption, resume};
use crate::error::Error;
use crate::term::Cell;

impl Machine {
    /// Forgets all code, and has each running clause go on in new code once its present call returns or fails.
    pub(super) fn outdate_all_code(&mut self) {
        self.forget_all_code();
        if self.open_queries > 0 {
            self.links.resumptions.drain().for_each(|(_, (entry, _))| self.entries.retire(entry));
            self.entries.outdate_retired(&self.controls[Routine::Resume as usize]);
        }
    }

    pub(super) fn resume(&mut self) -> Result<EntryId, Error> {
        let (entry, resumption) = self.resumption(self.current_entry())?;
        if resumption.backtracks {
            self.resume_choice();
            self.pop_choice();
        }
        if let Some(slots) = resumption.slots {
            for (number, slot) in slots.into_iter().enumerate() {
                self.registers.x[number] = Cell(self.word(self.registers.frame, frame::slot(slot.0)) as u64);
            }
            self.pop_frame();
        }
        Ok(entry)
    }

    fn resumption(&mut self, old: EntryId) -> Result<(EntryId, Resumption), Error> {
        if let Some(known) = self.links.resumptions.get(&old) {
            return Ok(known.clone());
        }
        let (code, _) = self.entries.code(old).cloned().ok_or_else(Error::instantiation)?;
        let (code, resumption) = resume(&code, old, self.wakes(), self)?;
        let new = (self.install(code), resumption);
        self.links.resumptions.insert(old, new.clone());
        Ok(new)
    }
}
