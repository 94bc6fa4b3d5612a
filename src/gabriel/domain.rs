//! All that Gabriel asks of a game or puzzle. Each method must be a pure function of its state.

use std::ops::ControlFlow;

use super::{Fault, Mistake};
use crate::engine::Allowance;

/// A game or puzzle. A state is a string of bytes, equal exactly when the states are, on every fork.
pub trait Domain: Send {
    /// A copy for another thread.
    fn fork(&self) -> Box<dyn Domain>;

    fn features(&self) -> Features;

    /// The states from which exploration begins.
    fn roots(&mut self, found: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<(), Fault>;

    /// The states that one move leads to.
    fn successors(&mut self, state: &[u8], found: Found<'_>) -> Result<(), Fault>;

    /// The same moves with their names, for people.
    fn moves(&mut self, state: &[u8]) -> Result<Vec<Move>, Fault>;

    fn status(&mut self, state: &[u8]) -> Result<Status, Fault>;

    /// Every attribute's name and value.
    fn attributes(&mut self, state: &[u8], found: &mut dyn FnMut(&str, Reading<'_>)) -> Result<(), Fault>;

    /// The state on one line, as it would be typed.
    fn write(&mut self, state: &[u8]) -> String;

    /// The same, but for a reader that knows only the standard operators.
    fn write_portably(&mut self, state: &[u8]) -> String {
        self.write(state)
    }

    /// The inverse of both ways of writing.
    fn read(&mut self, text: &str) -> Result<State, Mistake>;

    /// The state that stands for all those symmetric to this one.
    fn canonical(&mut self, state: &[u8]) -> Result<State, Fault> {
        Ok(state.into())
    }

    /// The state in which a game begins, if the domain names one.
    fn start(&mut self) -> Result<Option<State>, Fault> {
        Ok(None)
    }

    /// Known solutions, each from its first state to a solved one.
    fn paths(&mut self) -> Result<Vec<Vec<State>>, Fault> {
        Ok(Vec::new())
    }

    /// A guess at the distance from solved.
    fn heuristic(&mut self, _state: &[u8]) -> Result<Option<f32>, Fault> {
        Ok(None)
    }

    fn draw(&mut self, _state: &[u8]) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    /// The memory for this domain, its forks and all that is found out about it.
    fn allowance(&self) -> Allowance {
        Allowance { bytes: usize::MAX, program: 0 }
    }

    /// Tells this fork what its share of that is.
    fn set_memory_limit(&mut self, _bytes: usize) {}
}

/// A state in its domain's encoding.
pub type State = Box<[u8]>;

/// Takes a state and its canonical form, and says whether it wants more.
pub type Found<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> ControlFlow<()>;

/// Which optional parts a domain has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// Its roots are meant to be all of its states, so there is no use in exploring only some.
    pub enumerates: bool,
    pub two_players: bool,
    pub heuristic: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Status {
    pub opponent_to_move: bool,
    pub solved: bool,
    pub failed: bool,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: String,
    pub next: State,
}

/// The value of an attribute in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading<'a> {
    Integer(i64),
    Atom(&'a str),
}

impl std::fmt::Display for Reading<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Reading::Integer(value) => value.fmt(out),
            Reading::Atom(name) => name.fmt(out),
        }
    }
}
