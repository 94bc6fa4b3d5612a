//! The texts that have been loaded, and the loads that are under way.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::World;
use crate::syntax::{Operator, Operators};
use crate::term::{Atom, Term};

/// A loaded text. The default stands for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceId(pub u32);

#[derive(Clone, Debug)]
pub struct Source {
    /// As it was asked for.
    pub name: String,
    /// What makes two loads the same: the canonical path of a file, and otherwise the name.
    pub identity: String,
    /// Kept so that a clause's origin can be shown.
    pub text: Arc<str>,
    pub is_library: bool,
    /// False once its clauses have been removed.
    pub is_loaded: bool,
    /// False until the loader has reached its end, which an interrupt or the memory limit may prevent.
    pub is_whole: bool,
    /// The text that it is part of, if it came in by `include/1`.
    pub includer: Option<SourceId>,
    /// The module that it declares, and the operators which that exports.
    pub module: Option<Atom>,
    pub operators: Vec<(Atom, Operator)>,
}

pub struct Load {
    pub source: SourceId,
    /// The text of the present directive, which may be an included one, and its place there.
    pub reading: SourceId,
    pub span: Range<usize>,
    pub line: usize,
    /// Where clauses go.
    pub module: Atom,
    /// The operators that were in force before the text declared its module.
    pub outer_operators: Option<Operators>,
    pub postponed: VecDeque<Postponed>,
    pub checks_singletons: bool,
    pub checks_order: bool,
}

/// A goal that waits for the end of a load.
pub struct Postponed {
    pub goal: Term,
    pub source: SourceId,
    pub span: Range<usize>,
    pub is_main: bool,
}

impl Load {
    pub fn new(source: SourceId, module: Atom) -> Load {
        let postponed = VecDeque::new();
        Load {
            source,
            reading: source,
            span: 0..0,
            line: 1,
            module,
            outer_operators: None,
            postponed,
            checks_singletons: true,
            checks_order: true,
        }
    }
}

impl World {
    /// `id` must not be the default, which stands for no text.
    pub fn source(&self, id: SourceId) -> &Source {
        &self.sources[id.0 as usize - 1]
    }

    pub fn source_mut(&mut self, id: SourceId) -> &mut Source {
        &mut self.sources[id.0 as usize - 1]
    }

    /// The text that was asked for, of which this one may be an included part.
    pub fn owner_of(&self, id: SourceId) -> SourceId {
        self.source(id).includer.unwrap_or(id)
    }

    /// A text and those that it includes.
    pub fn parts_of(&self, owner: SourceId) -> Vec<SourceId> {
        (1..=self.sources.len() as u32).map(SourceId).filter(|&id| self.owner_of(id) == owner).collect()
    }

    /// Takes the innermost load's next goal. A program's `main` waits for all the others.
    pub fn next_postponed(&mut self) -> Option<Postponed> {
        let postponed = &mut self.loads.last_mut()?.postponed;
        postponed.remove(postponed.iter().position(|goal| !goal.is_main).unwrap_or(0))
    }
}
