//! The directives that steer the loader itself. Every other directive is an ordinary goal.

use super::loader::{Cursor, Loader};
use super::{locate, modules, operators, sources};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::term::{Cell, Terms};

/// Each included text holds some of the Rust stack.
const MAX_INCLUDES: usize = 32;

/// The state of one `:- if`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Taking,
    /// No condition has held yet.
    Seeking,
    /// A branch has been taken, or the whole conditional is skipped.
    Finished,
}

impl Loader<'_> {
    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.branches.last().is_some_and(|&branch| branch != Branch::Taking)
    }

    fn parts(&self, goal: Cell) -> Option<(&str, &[Cell])> {
        let (functor, arguments) = self.machine.heap.callable(goal)?;
        Some((self.machine.atoms.name(functor.name()), arguments))
    }

    /// Returns whether this was a directive of conditional compilation.
    pub fn conditional(&mut self, goal: Cell, cursor: &mut Cursor) -> Result<bool, Error> {
        let (opens, closes, condition) = match self.parts(goal) {
            Some(("if", &[condition])) => (true, false, Some(condition)),
            Some(("elif", &[condition])) => (false, false, Some(condition)),
            Some(("else", [])) => (false, false, None),
            Some(("endif", [])) => (false, true, None),
            _ => return Ok(false),
        };
        let is_wanted =
            if opens { Some(!self.is_skipping()) } else { self.branches.pop().map(|it| it == Branch::Seeking) };
        match is_wanted {
            None => self.report(Diagnostic::error("no :- if comes before this"), cursor),
            Some(_) if closes => {}
            Some(false) => self.branches.push(Branch::Finished),
            Some(true) => {
                let outcome = condition.map_or(Ok(true), |condition| self.holds(condition, cursor));
                self.branches.push(if let Ok(true) = outcome { Branch::Taking } else { Branch::Seeking });
                outcome?;
            }
        }
        Ok(true)
    }

    pub fn directive(&mut self, goal: Cell, cursor: &mut Cursor) -> Result<(), Error> {
        match self.parts(goal) {
            Some(("module", [_, _])) if self.machine.database.is_library(self.module()) => {}
            Some(("module", &[name, exports] | &[name, exports, _])) => {
                modules::declare(self.machine, self.root, name, exports)?;
            }
            Some(("include", &[file])) => self.include(self.machine.heap.resolve(file), cursor)?,
            _ => match self.holds(goal, cursor)? {
                true => operators::share(self.machine, goal),
                false => self.report(Diagnostic::warning("the directive failed"), cursor),
            },
        }
        Ok(())
    }

    fn include(&mut self, file: Cell, cursor: &Cursor) -> Result<(), Error> {
        if self.depth == MAX_INCLUDES {
            return Err(Error::resource("nested_includes"));
        }
        let text = locate(self.machine, file, Some(cursor.source))?;
        let source = sources::register(self.machine, &text, false, Some(self.root));
        self.depth += 1;
        let outcome = self.read(&text, source);
        self.depth -= 1;
        Ok(outcome?)
    }
}
