//! What must be done before a program's process ends.

use super::Engine;
use crate::diagnostic::Diagnostic;
use crate::error::{Exception, Stop};
use crate::load::explain;
use crate::term::Terms;

impl Engine {
    /// Runs the goals of `at_halt/1`, and then writes out the files that are still open. Returns what went wrong.
    pub fn finish(&mut self) -> Vec<Diagnostic> {
        let (machine, mut faults) = (self.machine_mut(), Vec::new());
        for goal in std::mem::take(&mut machine.world.at_halt) {
            let (height, goal) = (machine.heap.len(), machine.heap.load(goal.cells()));
            let outcome = machine.solve(goal);
            match outcome.map_err(|error| error.into_exception(&mut machine.heap, &mut machine.atoms, None)) {
                Ok(true) | Err(Exception::Stop(Stop::Halt(_))) => {}
                Err(Exception::Stop(_)) => faults.push(Diagnostic::error("a goal of at_halt/1 was stopped")),
                Ok(false) => faults.push(Diagnostic::warning("a goal of at_halt/1 failed")),
                Err(Exception::Ball(ball)) => faults.push(explain(machine, &ball).with_note("in a goal of at_halt/1")),
            }
            machine.heap.truncate(height);
        }
        let unwritten = machine.world.streams.flush_files().into_iter();
        faults
            .extend(unwritten.map(|(name, error)| Diagnostic::error(format!("cannot write {name}: {}", error.kind()))));
        faults
    }
}
