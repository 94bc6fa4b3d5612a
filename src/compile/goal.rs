//! The compiler's view of a clause body: goals whose operands are terms on a scratch heap.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BuiltinId, EntryId, Orderings, Types};
use crate::term::{Atom, Cell, Functor, Heap, variables};

/// A whole predicate as one body.
#[derive(Debug)]
pub struct Body {
    pub heap: Heap,
    /// The variables that arrive in the first registers.
    pub parameters: Vec<Cell>,
    pub goals: Vec<Goal>,
    /// The most arguments that any call passes.
    pub widest_call: usize,
    /// The levels that conditions cut to, where failing would take another branch.
    pub conditions: Vec<Cell>,
    /// Whether it runs woken goals.
    pub wakes: bool,
}

/// What a call goes to, beside the name that meant this when it was compiled.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub entry: EntryId,
    pub name: Option<(Atom, Functor)>,
}

#[derive(Clone, Debug)]
pub enum Goal {
    Unify(Cell, Cell),
    Is(Cell, Cell),
    Compare(Orderings, Cell, Cell),
    Type(Types, Cell),
    Identical(bool, Cell, Cell),
    /// `arg/3`, where the number is known not to be enumerated.
    Argument([Cell; 3]),
    /// `functor/3`, and the built-in to call unless it can only be taking a term apart.
    Functor(BuiltinId, [Cell; 3]),
    /// `compare/3`, and the built-in to call unless the order is a new variable.
    Rank(BuiltinId, [Cell; 3]),
    /// `\=/2`, and the built-in to call unless a glance settles it.
    Differ(BuiltinId, [Cell; 2]),
    Builtin(BuiltinId, Vec<Cell>),
    Call(Target, Vec<Cell>),
    /// Gives a variable the present top of the choicepoint stack.
    Level(Cell),
    Cut(Cell),
    /// Succeeds if a binding has woken a goal.
    Woken,
    Fail,
    Choice(Choice),
}

/// Alternatives, tried in order. A branch commits by cutting to `level`.
#[derive(Clone, Debug)]
pub struct Choice {
    pub level: Cell,
    pub branches: Vec<Vec<Goal>>,
    /// Whether the branches are the predicate's clauses, which need nothing but its arguments.
    pub of_clauses: bool,
}

impl Goal {
    /// Whether it runs without a call or a choicepoint, and so may stand in a guard.
    pub fn is_simple(&self) -> bool {
        !matches!(self, Goal::Call(..) | Goal::Cut(_) | Goal::Choice(_))
    }

    /// Calls `visit` on each operand, those of nested goals included.
    pub fn each_operand(&self, visit: &mut impl FnMut(Cell)) {
        match self {
            Goal::Unify(left, right)
            | Goal::Is(left, right)
            | Goal::Compare(_, left, right)
            | Goal::Identical(_, left, right)
            | Goal::Differ(_, [left, right]) => [*left, *right].into_iter().for_each(visit),
            Goal::Type(_, term) | Goal::Level(term) | Goal::Cut(term) => visit(*term),
            Goal::Argument(terms) | Goal::Functor(_, terms) | Goal::Rank(_, terms) => {
                terms.iter().copied().for_each(visit)
            }
            Goal::Builtin(_, terms) | Goal::Call(_, terms) => terms.iter().copied().for_each(visit),
            Goal::Woken | Goal::Fail => {}
            Goal::Choice(choice) => choice.branches.iter().flatten().for_each(|goal| goal.each_operand(visit)),
        }
    }

    pub fn each_variable(&self, cells: &[Cell], mut visit: impl FnMut(Cell)) {
        self.each_operand(&mut |term| {
            if term.is_variable() {
                visit(term);
            } else if term.is_compound() {
                variables(cells, term).into_iter().for_each(&mut visit);
            }
        });
    }
}

impl Choice {
    /// Whether a branch is a guard and then a cut, so that trying it needs no choicepoint.
    pub fn is_guarded(&self, branch: &[Goal]) -> bool {
        matches!(branch.iter().find(|goal| !goal.is_simple()), Some(Goal::Cut(level)) if *level == self.level)
    }

    /// Whether it is `( Test -> Goal ; true )`. Such a goal is mostly skipped, so it alone should pay for its calls.
    pub fn is_detour(&self) -> bool {
        matches!(&self.branches[..], [first, last] if last.is_empty() && self.is_guarded(first))
    }

    /// Whether it runs without a call or a choicepoint, so that registers survive it.
    pub fn stays_in_registers(&self) -> bool {
        self.branches.iter().rev().skip(1).all(|branch| self.is_guarded(branch))
            && self.branches.iter().flatten().all(|goal| match goal {
                Goal::Call(..) => false,
                Goal::Choice(inner) => inner.stays_in_registers(),
                _ => true,
            })
    }
}

pub fn variables_of<'a>(cells: &[Cell], goals: impl IntoIterator<Item = &'a Goal>) -> FxHashSet<Cell> {
    let mut found = FxHashSet::default();
    for goal in goals {
        goal.each_variable(cells, |variable| _ = found.insert(variable));
    }
    found
}

/// What comes after some goal.
#[derive(Clone, Copy, Default)]
pub struct Later<'a> {
    /// The goal's own sequence, and where each variable last occurs in it.
    pub goals: &'a [Goal],
    pub last_uses: Option<&'a FxHashMap<Cell, usize>>,
    pub position: usize,
    pub outer: Option<&'a Later<'a>>,
}

impl Later<'_> {
    /// The goals that are left to run.
    pub fn rest(&self) -> Vec<Goal> {
        let sequences = std::iter::successors(Some(self), |later| later.outer);
        sequences.flat_map(|later| later.goals.iter().skip(later.position + 1)).cloned().collect()
    }

    pub fn needs(&self, variable: Cell) -> bool {
        std::iter::successors(Some(self), |later| later.outer).any(|later| {
            later.last_uses.and_then(|uses| uses.get(&variable)).is_some_and(|&last| last > later.position)
        })
    }
}
