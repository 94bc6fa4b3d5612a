//! The built-ins that the machine and the compiler name directly. Each has the same number as a built-in and an entry.

use super::Purity::{Logical, Sensitive};
use super::interpreter::fuse;
use super::{Builtin, Machine};
use crate::compile::{BuiltinId, EntryId, Instruction, Line, Slot};

macro_rules! routines {
    ($($name:ident: $builtin:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Routine { $($name),* }

        pub const TABLE: &[Builtin] = &[$($builtin),*];
    };
}

routines! {
    Finish: Builtin::routine("$finish", Logical, |_| Ok(Routine::Finish.entry()), "Leaves the machine's loop."),
    Succeeded: Builtin::routine("$succeeded", Logical, Machine::succeeded, "The continuation of a query."),
    Exhausted: Builtin::routine("$exhausted", Logical, Machine::exhausted, "The last alternative of a query."),
    Prepare: Builtin::routine("$prepare", Logical, Machine::prepare, "Stands in for code that is not compiled yet."),
    Resume: Builtin::routine("$resume_clause", Logical, Machine::resume, "Stands in for the rest of an outdated clause."),
    Call: Builtin::routine("call(0Goal)", Logical, |machine| machine.call(0), "Runs Goal. A cut inside it is local to it."),
    CatchExit: Builtin::routine("$catch_exit", Logical, Machine::catch_exit, "The continuation of a caught goal."),
    CatchMarker: Builtin::routine("$catch_marker", Logical, Machine::discard, "Marks the choicepoint of a catch."),
    Discard: Builtin::routine("$discard", Logical, Machine::discard, "Replaces an alternative that was cut softly."),
    SoftCut: Builtin::function("$soft_cut(+Level)", Sensitive, Machine::soft_cut, "Disables one choicepoint."),
    Qualify: Builtin::function("$qualify(+Module, ?Goal, -Qualified)", Logical, Machine::qualify, "Names a goal's module."),
    CleanupExit: Builtin::routine("$cleanup_exit", Logical, Machine::cleanup_exit, "The continuation of a guarded goal."),
    CleanupMarker: Builtin::routine("$cleanup_marker", Logical, Machine::cleanup_on_failure, "Holds its handler."),
    Count: Builtin::function("$count", Logical, Machine::count_inference, "Counts a call against the inference limit."),
    Tabled: Builtin::routine("$tabled", Logical, Machine::call_tabled, "Runs a tabled predicate."),
    NewAnswer: Builtin::routine("$new_answer", Logical, Machine::new_answer, "The continuation of its clauses."),
    Schedule: Builtin::routine("$schedule", Logical, Machine::schedule, "Resumes the calls that wait for answers."),
    Feed: Builtin::routine("$feed", Logical, Machine::feed, "Gives such a call its next answer."),
    NextAnswer: Builtin::routine("$next_answer", Logical, Machine::next_table_answer, "Reads a complete table."),
    Select: Builtin::routine("$select", Logical, Machine::select, "Runs a predicate whose clauses are kept as data."),
    Reselect: Builtin::routine("$reselect", Logical, Machine::reselect, "Goes on to the next such clause."),
    Retrieve: Builtin::routine("$retrieve", Logical, Machine::retrieve, "Runs a predicate in learn mode."),
    Reretrieve: Builtin::routine("$reretrieve", Logical, Machine::reretrieve, "Goes on to its next fact or rule."),
    Leave: Builtin::routine("$leave", Logical, Machine::leave, "The continuation of a rule in learn mode."),
    Pin: Builtin::function("$pin(-Saved)", Logical, Machine::pin, "Starts a stretch of calls that keep their order."),
    Unpin: Builtin::function("$unpin(+Saved)", Logical, Machine::unpin, "Ends that stretch."),
    BoxExit: Builtin::routine("$box_exit", Logical, Machine::exit_box, "The continuation of a traced goal."),
    BoxRedo: Builtin::routine("$box_redo", Logical, Machine::redo_box, "Notes that it is backtracked into."),
    BoxFail: Builtin::routine("$box_fail", Logical, Machine::fail_box, "Notes that it has no more answers."),
    Charge: Builtin::function("$charge", Logical, Machine::charge_call, "Profiles a call inside a library."),
    Watch: Builtin::function("$watch", Logical, Machine::watch_call, "Holds a profiled program to its budget."),
    Step: Builtin::function("$step", Logical, Machine::count_step, "Counts a library call in learn mode."),
}

impl Routine {
    #[inline]
    pub const fn entry(self) -> EntryId {
        EntryId(self as u32)
    }

    pub const fn builtin(self) -> BuiltinId {
        BuiltinId(self as u16)
    }
}

pub fn controls(count: usize) -> Box<[Line]> {
    let mut model = [Instruction::Control.into()];
    fuse(&mut model);
    (0..count).map(|_| Line { fusion: model[0].fusion, ..Instruction::Control.into() }).collect()
}

impl Machine {
    pub(super) fn declare_routines(&mut self) {
        for control in &self.controls[..TABLE.len()] {
            let entry = self.entries.allocate(None);
            let live_slots: Option<Box<[Slot]>> = match entry {
                _ if entry == Routine::Leave.entry() || entry == Routine::NewAnswer.entry() => Some([Slot(0)].into()),
                _ if entry == Routine::BoxExit.entry() => Some([Slot(0)].into()),
                _ if entry == Routine::Discard.entry() => Some([].into()),
                _ => None,
            };
            self.entries.point_at_routine(entry, control, live_slots);
        }
    }
}
