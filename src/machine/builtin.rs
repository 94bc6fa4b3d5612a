//! The shape of a predicate written in Rust.

use std::sync::Arc;

use super::Machine;
use crate::compile::{BUILTIN_ARGUMENTS, EntryId};
use crate::error::Error;
use crate::term::{Atoms, Cell, Functor};

/// A built-in predicate, registered once with its help.
#[derive(Clone, Copy)]
pub struct Builtin {
    /// The name and the modes, as in `atom_length(+Atom, ?Length)`. A mode that is a digit marks a goal, and says how
    /// many arguments are added to it; `:` marks any other term that must carry the caller's module.
    pub signature: &'static str,
    /// One sentence. A name that starts with `$` is internal, and its sentence is for maintainers.
    pub help: &'static str,
    pub purity: Purity,
    pub run: Run,
}

#[derive(Clone, Copy)]
pub enum Run {
    /// The compiler turns it into instructions.
    Intrinsic,
    /// It succeeds at most once, and is called from the middle of a clause.
    Function(fn(&mut Machine, &Arguments) -> Outcome),
    /// It finds its arguments in the registers, and returns the entry to go on with.
    Routine(fn(&mut Machine) -> Result<EntryId, Error>),
}

/// The resolved arguments of a [`Run::Function`], padded with `[]`.
pub type Arguments = [Cell; BUILTIN_ARGUMENTS];

/// A predicate of the host's: from the list of a goal's arguments to the list of its answers, each a list of arguments.
pub type Foreign = Arc<dyn Fn(&mut Machine, Cell) -> Result<Cell, Error> + Send + Sync>;

/// Whether a built-in succeeded.
pub type Outcome = Result<bool, Error>;

/// How far a predicate departs from logic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purity {
    /// A relation, though it may raise an error on arguments that it cannot handle.
    #[default]
    Logical,
    /// Its answer depends on how far its arguments are instantiated, or it prunes answers.
    Sensitive,
    Effect,
}

impl Builtin {
    pub const fn function(
        signature: &'static str,
        purity: Purity,
        run: fn(&mut Machine, &Arguments) -> Outcome,
        help: &'static str,
    ) -> Builtin {
        Builtin { signature, help, purity, run: Run::Function(run) }
    }

    pub const fn routine(
        signature: &'static str,
        purity: Purity,
        run: fn(&mut Machine) -> Result<EntryId, Error>,
        help: &'static str,
    ) -> Builtin {
        Builtin { signature, help, purity, run: Run::Routine(run) }
    }

    pub const fn intrinsic(signature: &'static str, purity: Purity, help: &'static str) -> Builtin {
        Builtin { signature, help, purity, run: Run::Intrinsic }
    }

    pub fn name(&self) -> &'static str {
        self.signature.split_once('(').map_or(self.signature, |(name, _)| name)
    }

    pub fn modes(&self) -> impl Iterator<Item = &'static str> {
        self.signature.split_once('(').into_iter().flat_map(|(_, modes)| modes.split(',').map(str::trim))
    }

    pub(super) fn functor(&self, atoms: &mut Atoms) -> Functor {
        Functor::new(atoms.intern(self.name()), self.modes().count())
    }
}
