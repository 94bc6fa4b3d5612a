//! `catch/3` and unwinding.
//!
//! A catch is a frame and a marked choicepoint. It is active while that frame is one that the running goal will return
//! through, so leaving and re-entering the goal on backtracking costs nothing.

use super::registers::{choice, frame};
use super::routines::Routine;
use super::{Arguments, Machine, Outcome};
use crate::compile::EntryId;
use crate::error::{Error, Exception};
use crate::term::{Atom, Cell, Terms};

impl Machine {
    pub fn catch(&mut self) -> Result<EntryId, Error> {
        if self.retriever.is_on() {
            self.pin_until_return()?;
        }
        let [goal, ball, recovery] = self.first_arguments();
        self.push_frame(Routine::CatchExit, Cell::NIL)?;
        self.mark_catch([ball, recovery])?;
        self.call_in(Atom::USER, goal)
    }

    /// Pushes the choicepoint of the catch whose frame is the present one. It holds the ball and the recovery goal.
    #[inline]
    pub(super) fn mark_catch(&mut self, catcher: [Cell; 2]) -> Result<(), Error> {
        self.suspend_iteration(Routine::CatchMarker, 0, catcher)
    }

    /// What the choicepoint of the catch with this frame holds.
    pub(super) fn catcher_of(&self, frame: usize) -> Option<[Cell; 2]> {
        let mut markers =
            self.choices(frame).filter(|&record| self.alternative_of(record) == Routine::CatchMarker.entry());
        let marker = markers.find(|&record| self.word(record, choice::FRAME) == frame)?;
        Some([0, 1].map(|number| Cell(self.word(marker, choice::register(number)) as u64)))
    }

    pub(super) fn catch_exit(&mut self) -> Result<EntryId, Error> {
        if self.is_marked_by(Routine::CatchMarker) {
            self.pop_choice();
        }
        self.pop_frame();
        Ok(self.succeed())
    }

    /// Whether the newest choicepoint is the `marker` that was pushed with the present frame.
    pub(super) fn is_marked_by(&self, marker: Routine) -> bool {
        self.fail() == marker.entry() && self.word(self.registers.choice, choice::FRAME) == self.registers.frame
    }

    /// An alternative that only goes on to the one before it.
    pub(super) fn discard(&mut self) -> Result<EntryId, Error> {
        self.pop_choice();
        Ok(self.fail())
    }

    pub(super) fn soft_cut(&mut self, &[level, ..]: &Arguments) -> Outcome {
        let found = self.choices(self.base).find(|&record| record <= 8 * level.index());
        if let Some(record) = found.filter(|&record| record == 8 * level.index() && self.saved_registers(record) == 0) {
            *self.word_mut(record, choice::ALTERNATIVE) = choice::alternative(Routine::Discard.entry(), 0);
            if record == self.registers.choice {
                self.pop_choice();
            }
        }
        Ok(true)
    }

    /// Returns the entry that runs the recovery goal, or else ends the innermost query.
    pub(super) fn unwind(&mut self, exception: Exception) -> EntryId {
        let mut running = self.registers.frame;
        while self.registers.choice > self.base {
            let record = self.registers.choice;
            if let Exception::Ball(ball) = &exception
                && self.fail() == Routine::CatchMarker.entry()
            {
                let catcher = self.word(record, choice::FRAME);
                while running > catcher {
                    running = self.word(running, frame::PARENT);
                }
                if running == catcher {
                    self.resume_choice();
                    let ball = self.heap.load(ball.cells());
                    if self.unify(ball, self.registers.x[0]) {
                        return self.recover(record);
                    }
                }
            } else if record == self.registers.cleanup {
                // The handler's frames go above those that the search for a catch has yet to pass.
                self.resume_choice();
                self.registers.frame = running;
                let _ = self.cut_with_cleanup(self.word(record, choice::PREVIOUS));
                continue;
            } else if self.fail() == Routine::Schedule.entry() {
                self.abandon_table();
            }
            self.pop_choice();
        }
        self.outcome = Err(exception);
        Routine::Finish.entry()
    }

    fn recover(&mut self, record: usize) -> EntryId {
        self.pop_choice();
        self.pop_frame();
        self.bags.abandon(record);
        self.release_memory();
        self.registers.x[0] = self.registers.x[1];
        let (_, recovery) = self.strip_module(Atom::USER, self.registers.x[0]);
        if recovery == Atom::TRUE.into() { self.succeed() } else { Routine::Call.entry() }
    }
}
