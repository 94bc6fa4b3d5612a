//! What can go wrong, as sentences for the person who wrote the domain or the strategy.

use thiserror::Error;

use super::strategy::{MAX_DEPTH, MAX_SUBGOALS};

#[derive(Clone, Debug, Error, PartialEq)]
pub enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("{0}")]
    Domain(Fault),
    #[error("in state {state}: {fault}")]
    InState { state: String, fault: Fault },
    #[error("the space passes the limit of {limit} states, at {state}; raise --states, or give solution_path/1")]
    TooManyStates { limit: usize, state: String },
    #[error("more than {limit} states lie within {depth} moves of the paths; lower --depth, or raise --states")]
    TooManyNearby { limit: usize, depth: u8 },
    #[error("the space does not fit in memory, with {states} states so far; raise --memory-limit")]
    TooMuchMemory { states: usize },
    #[error("the proof does not fit in memory; lower --depth, or raise --memory-limit")]
    ProofTooLarge,
    #[error("the space is too large to list, so exact distances are unknown")]
    NotListed,
    #[error("there is nothing to learn from: no unsolved state with the player to move can be won")]
    NothingToWin,
    #[error("{0} is not among the states of this domain")]
    UnknownState(String),
    #[error(transparent)]
    Mistake(#[from] Mistake),
    #[error("line {line}: {error}")]
    OnLine { line: usize, error: Box<Error> },
}

impl Error {
    /// Whether the trouble is with what a person wrote, so that asking again might mend it.
    pub fn is_mistake(&self) -> bool {
        matches!(self, Error::Mistake(_) | Error::UnknownState(_) | Error::OnLine { .. })
    }

    pub(super) fn is_out_of_memory(&self) -> bool {
        matches!(self, Error::InState { fault: Fault::OutOfMemory(_), .. })
    }
}

/// Something wrong with a domain.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum Fault {
    #[error("interrupted")]
    Interrupted,
    #[error("the domain does not define {0}; see :help gabriel")]
    MissingPredicate(&'static str),
    #[error("the domain has no states: state/1, start/1 and solution_path/1 gave none")]
    NoStates,
    #[error("{predicate} raised an error: {message}")]
    Raised { predicate: &'static str, message: String },
    #[error("{0} ran out of memory; look for a recursion that never ends, or raise --memory-limit")]
    OutOfMemory(&'static str),
    #[error("{predicate} gave the state {term}, which is not ground")]
    NotGround { predicate: &'static str, term: String },
    #[error("{predicate} gave a state that is cyclic or takes more than {limit} bytes")]
    StateTooLarge { predicate: &'static str, limit: usize },
    #[error("{predicate} gave {term}, where {expected} is needed")]
    WrongType { predicate: &'static str, term: String, expected: &'static str },
    #[error("{predicate} has more than {limit} answers")]
    TooManyAnswers { predicate: &'static str, limit: usize },
    #[error("{0} failed")]
    Failed(&'static str),
    #[error("canonical/2 failed on {0}")]
    NoCanonical(String),
    #[error("the attribute {name} is {value}, which is neither an atom nor an integer of 64 bits")]
    UnfitValue { name: String, value: String },
    #[error("attribute/3 gave no attributes")]
    NoAttributes,
    #[error("the attribute {0} is missing: it has no value here, but has one in other states")]
    MissingAttribute(String),
    #[error("the attribute {name} has two values, {first} and {second}")]
    TwoValues { name: String, first: String, second: String },
    #[error("the attribute {name} is {value} here, but it must be always an integer or always an atom")]
    MixedValues { name: String, value: String },
    #[error("canonical/2 maps it to {canonical}, but the two disagree on {about}, so a proof would be false")]
    Asymmetric { canonical: String, about: String },
    #[error("move/3 does not give the moves that it gave before, or gave for the canonical form")]
    Inconstant,
    #[error("the opponent can move more than {0} times in a row")]
    LongTurn(usize),
    #[error("solution_path/1 goes on to {0}, but no move leads there")]
    BrokenPath(String),
    #[error("a solution_path/1 ends here, but this state is not solved")]
    UnsolvedPath,
}

/// Something wrong with a strategy, an argument or a move.
#[derive(Clone, Debug, Error, PartialEq)]
pub enum Mistake {
    #[error("syntax error: {0}")]
    Syntax(String),
    #[error("expected {expected}, but found {found}")]
    Expected { expected: &'static str, found: String },
    #[error("unknown attribute {name}; the domain has {}", known.join(", "))]
    UnknownAttribute { name: String, known: Vec<String> },
    #[error("the values of {0} are atoms, which have no order; write {0} = Value")]
    Unordered(String),
    #[error("a goal has one to {MAX_SUBGOALS} subgoals, and at most one of them is minimise or maximise")]
    GoalShape,
    #[error("the depth must be from 1 to {MAX_DEPTH}")]
    Depth,
    #[error("a strategy file begins with hindsight_strategy(1)")]
    NotAStrategy,
    #[error("this strategy is of version {0}, which needs a newer hindsight")]
    NewerVersion(i64),
    #[error("a strategy needs exactly one depth/1 fact")]
    DepthFacts,
    #[error("the reason {reason} is false here, where {attribute} is {value}")]
    FalseReason { reason: String, attribute: String, value: String },
    #[error("that goal is not achievable: it cannot be forced from here within the depth of {0}")]
    Unachievable(u8),
    #[error("that is no answer here; give {0}")]
    OutOfPlace(&'static str),
    #[error("{0} is one of the argument's own reasons; give a new argument without it")]
    ForbiddenReason(String),
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("{name} is not a legal move; the moves are {}", legal.join(", "))]
    IllegalMove { name: String, legal: Vec<String> },
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        if fault == Fault::Interrupted { Error::Interrupted } else { Error::Domain(fault) }
    }
}

impl Fault {
    /// Names the state in which this happened.
    pub(super) fn at(self, domain: &mut dyn super::Domain, state: &[u8]) -> Error {
        match self {
            Fault::Interrupted => Error::Interrupted,
            fault => Error::InState { state: domain.write(state), fault },
        }
    }
}
