//! Forks that share their engine's memory limit, so that the limit holds for all of them together.

use super::Engine;
use crate::term::{Atom, Term, Terms};

/// What a fork must have beyond its copy of the program, to be of any use and to be worth another thread.
const LEAST_ROOM: usize = 1 << 20;
const AMPLE_ROOM: usize = 16 << 20;

/// The memory that some forks have between them.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub bytes: usize,
    /// What each takes before it runs anything.
    pub program: usize,
}

impl Allowance {
    /// How many forks, of those wanted, there is room for, and the limit of each. `None` if there is room for none.
    pub fn split(self, wanted: usize) -> Option<(usize, usize)> {
        let count = (self.bytes / (self.program + AMPLE_ROOM)).min(wanted).max(1);
        (self.bytes >= self.program + LEAST_ROOM).then_some((count, self.bytes / count))
    }

    pub fn less(self, bytes: usize) -> Allowance {
        Allowance { bytes: self.bytes.saturating_sub(bytes), ..self }
    }
}

impl Engine {
    /// What this engine leaves of its limit.
    pub fn allowance(&self) -> Allowance {
        let program = self.machine.memory_used();
        Allowance { bytes: self.machine.settings.memory_limit.saturating_sub(program), program }
    }

    /// From one to `wanted` forks that share what this engine leaves, unless there is no room for one.
    pub fn workers(&self, wanted: usize) -> Option<Vec<Engine>> {
        let (count, bytes) = self.allowance().split(wanted)?;
        (0..count).map(|_| self.worker(Allowance { bytes, ..self.allowance() })).collect()
    }

    /// A fork with all of `allowance` for its limit, if that is enough.
    pub fn worker(&self, allowance: Allowance) -> Option<Engine> {
        let mut fork = allowance.split(1).map(|_| self.fork())?;
        fork.set_memory_limit(allowance.bytes);
        Some(fork)
    }

    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.machine.settings.memory_limit = bytes;
    }

    /// Whether a ball is the error for passing the limit.
    pub fn is_out_of_memory(&self, ball: &Term) -> bool {
        let resource = || {
            let [formal, _] = ball.matching(ball.root(), Atom::ERROR)?;
            let [resource] = ball.matching(formal, self.machine.atoms.find("resource_error")?)?;
            resource.as_atom()
        };
        resource().is_some_and(|resource| self.name(resource) == "memory")
    }
}
