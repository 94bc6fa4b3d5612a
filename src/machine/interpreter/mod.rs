//! The loop that runs `step` on the evaluator.
#![allow(unsafe_code)]

mod evaluator;
mod fusions;

pub use fusions::fuse;

use std::ptr::NonNull;

use super::Machine;
use super::entries::Visit;
use super::execute::Next;
use super::step::step;
use crate::compile::Line;
use evaluator::{Evaluator, Left};

/// Why the interpreter has returned.
pub enum Pause {
    /// The entry in the registers has native code, or has been visited as often as it was to be.
    Hot,
    Finished,
}

pub fn interpret<const CHECKED: bool>(machine: &mut Machine, start: Visit) -> Pause {
    let mut e = Evaluator::<CHECKED>::over(machine, start.address.pointer());
    let mut is_profiled = start.is_profiled;
    loop {
        // SAFETY: the evaluator is inside a `Code`, whose last instruction does not fall through and whose labels stay
        // inside it. The entry table has fused the code, keeps it alive, and frees it only in a poll in other code.
        let left = unsafe { if CHECKED || is_profiled { one_by_one(&mut e) } else { fusions::run(&mut e) } };
        if let Left::GaveUp = left {
            e.hand_back(machine);
            // SAFETY: as above.
            let next = execute(machine, unsafe { &*e.at });
            e = Evaluator::over(machine, e.at);
            match next {
                Next::Skip(distance) => {
                    e.at = e.at.wrapping_add(distance as usize);
                    continue;
                }
                Next::Enter => {}
                Next::Finished => return Pause::Finished,
            }
        }
        let Some(visit) = machine.entries.visit(e.entry()) else {
            e.hand_back(machine);
            return Pause::Hot;
        };
        (e.at, is_profiled) = (visit.address.pointer(), visit.is_profiled);
    }
}

/// Runs until control leaves the code, and notes what each instruction does.
///
/// # Safety
/// The evaluator must be at a line of living code.
#[inline(always)]
unsafe fn one_by_one<const CHECKED: bool>(e: &mut Evaluator<CHECKED>) -> Left {
    loop {
        // SAFETY: each step leaves the evaluator in the same code.
        let line = unsafe { &*e.at };
        line.profile.count_run();
        e.profile = Some(NonNull::from(&line.profile));
        match step(e, &line.instruction) {
            Ok(()) | Err(Left::Next) => e.at = e.at.wrapping_add(1),
            Err(Left::Jumped) => {}
            Err(left) => return left,
        }
    }
}

/// Out of line, to keep the loop's registers for the fast paths.
#[inline(never)]
fn execute(machine: &mut Machine, line: &Line) -> Next {
    machine.execute(line)
}
