//! Compiling the rest of a clause again, while it is running.
//!
//! Code is made for the program as it stands: each name has one meaning, and nothing looks for woken goals unless some
//! variable has had an attribute. When either changes, clauses that have started must go on by the new rules. What is left
//! of one at an entry becomes a predicate of its own, whose arguments are the variables that are live there.

use super::goal::{Body, Choice, Goal, Later};
use super::passes::wake_after_bindings;
use super::sequence::Generator;
use super::{Code, CompileError, EntryId, Linker, Slot, generate};
use crate::term::Cell;

/// How to get from an entry of outdated code into the code that takes its place.
#[derive(Clone, Debug)]
pub struct Resumption {
    /// Whether the entry is an alternative, whose choicepoint must be restored and popped first.
    pub backtracks: bool,
    /// The slots to pass as arguments, from a frame that is then popped. Without a frame, the registers are in place.
    pub slots: Option<Vec<Slot>>,
}

/// What is left to do at an entry.
pub struct Remainder {
    resumption: Resumption,
    parameters: Option<Vec<Cell>>,
    goals: Vec<Goal>,
}

impl Remainder {
    pub fn new(frame: Option<&[(Cell, Slot)]>, later: &Later, untried: Option<(&Choice, &[&[Goal]])>) -> Remainder {
        let choice = untried.map(|(choice, branches)| Choice {
            branches: branches.iter().map(|branch| branch.to_vec()).collect(),
            ..*choice
        });
        // The new choice finds its own level.
        let is_passed = |entry: &(Cell, Slot)| choice.as_ref().is_none_or(|choice| choice.level != entry.0);
        let (parameters, slots) = frame.map(|live| live.iter().copied().filter(is_passed).unzip()).unzip();
        let resumption = Resumption { backtracks: choice.is_some(), slots };
        Remainder { resumption, parameters, goals: choice.map(Goal::Choice).into_iter().chain(later.rest()).collect() }
    }
}

/// Compiles what is left of `old` at `entry`, which must be one of its entries other than the first.
pub fn resume(
    old: &Code,
    entry: EntryId,
    wakes: Option<EntryId>,
    linker: &mut dyn Linker,
) -> Result<(Code, Resumption), CompileError> {
    let (whole, number) = (old.body.as_ref(), old.entries.iter().position(|point| point.id == entry));
    // The generator goes the same way every time, so going over the body again finds what it knew there.
    let found = whole.and_then(|whole| Some((whole, Generator::run(whole, &mut || EntryId(0), number).remainder?)));
    let (whole, Remainder { resumption, parameters, goals }) = found.ok_or(CompileError::NotCallable)?;
    let mut body = Body {
        heap: whole.heap.clone(),
        parameters: parameters.unwrap_or_else(|| whole.parameters.clone()),
        goals,
        conditions: whole.conditions.clone(),
        ..*whole
    };
    relink(&mut body.goals, linker);
    if let Some(wakes) = wakes.filter(|_| !whole.wakes) {
        wake_after_bindings(&mut body, !resumption.backtracks, wakes);
    }
    Ok((generate(body, linker)?, resumption))
}

fn relink(goals: &mut [Goal], linker: &mut dyn Linker) {
    for goal in goals {
        match goal {
            Goal::Call(target, _) => {
                target.entry = target.name.map_or(target.entry, |(module, functor)| linker.entry_of(module, functor))
            }
            Goal::Choice(choice) => choice.branches.iter_mut().for_each(|branch| relink(branch, linker)),
            _ => {}
        }
    }
}
