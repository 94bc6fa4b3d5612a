//! Rewrites of a body that only some programs and modes need. Ordinary code holds no trace of them.

use rustc_hash::FxHashSet;

use super::goal::{Body, Choice, Goal, Target};
use super::{EntryId, Instruments, Options};
use crate::term::{Cell, Heap};

pub struct Passes<'a> {
    pub heap: &'a mut Heap,
    pub options: Options,
}

impl Passes<'_> {
    /// Brackets each call that stands before a cut. Returns whether a cut follows the start of `goals`.
    pub fn pin_calls(&mut self, goals: &mut Vec<Goal>, mut cut_follows: bool, instruments: Instruments) -> bool {
        let mut reversed = Vec::new();
        while let Some(mut goal) = goals.pop() {
            match &mut goal {
                Goal::Cut(_) => cut_follows = true,
                Goal::Builtin(builtin, _) => cut_follows |= *builtin == self.options.soft_cut,
                Goal::Choice(choice) => {
                    let (after, own) = (cut_follows, choice.level);
                    for branch in &mut choice.branches {
                        self.pin_calls(branch, after, instruments);
                        cut_follows |= cuts_beyond(branch, &mut vec![own]);
                    }
                }
                Goal::Call(..) if cut_follows => {
                    let saved = vec![self.heap.variable()];
                    reversed.push(Goal::Builtin(instruments.unpin, saved.clone()));
                    reversed.extend([goal, Goal::Builtin(instruments.pin, saved)]);
                    continue;
                }
                _ => {}
            }
            reversed.push(goal);
        }
        goals.extend(reversed.into_iter().rev());
        cut_follows
    }
}

/// Whether `goals` cut to a level that is older than they are, other than those in `inner`.
fn cuts_beyond(goals: &[Goal], inner: &mut Vec<Cell>) -> bool {
    goals.iter().any(|goal| match goal {
        Goal::Level(level) => {
            inner.push(*level);
            false
        }
        Goal::Cut(level) => !inner.contains(level),
        Goal::Choice(choice) => {
            inner.push(choice.level);
            choice.branches.iter().any(|branch| cuts_beyond(branch, inner))
        }
        _ => false,
    })
}

/// Runs pending wake-ups after each run of unifications, and after anything else that may bind.
pub fn wake_after_bindings(body: &mut Body, pending: bool, wakes: EntryId) {
    wake_in(&mut body.heap, &mut body.goals, pending, &mut body.parameters.iter().copied().collect(), wakes);
    body.wakes = true;
}

/// Returns whether some may be pending at the end, which is then for the caller's code to find.
fn wake_in(
    heap: &mut Heap,
    goals: &mut Vec<Goal>,
    mut pending: bool,
    seen: &mut FxHashSet<Cell>,
    wakes: EntryId,
) -> bool {
    for mut goal in std::mem::take(goals) {
        if pending && !matches!(goal, Goal::Unify(..)) {
            let level = heap.variable();
            let wake = vec![Goal::Woken, Goal::Cut(level), Goal::Call(Target { entry: wakes, name: None }, Vec::new())];
            goals.push(Goal::Choice(Choice { level, branches: vec![wake, Vec::new()], of_clauses: false }));
            pending = false;
        }
        let is_new = |term: &Cell| term.is_variable() && !seen.contains(term);
        pending |= match &mut goal {
            Goal::Unify(left, right) => !is_new(left) && !is_new(right),
            Goal::Is(result, _) | Goal::Argument([_, _, result]) | Goal::Rank(_, [result, ..]) => !is_new(result),
            Goal::Builtin(_, operands) => !operands.is_empty(),
            Goal::Functor(..) | Goal::Call(..) => true,
            Goal::Choice(choice) => (choice.branches.iter_mut())
                .fold(false, |any, branch| any | wake_in(heap, branch, false, &mut seen.clone(), wakes)),
            _ => false,
        };
        goal.each_variable(heap, |variable| _ = seen.insert(variable));
        goals.push(goal);
    }
    pending
}
