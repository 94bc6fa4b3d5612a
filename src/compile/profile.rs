//! What the interpreter has seen an instruction do.
//!
//! Native code holds only the paths that have run, and hands the others to the interpreter, which notes them here for
//! the next compilation. One thread writes a profile and another reads it; a stale reading costs only speed.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI8, AtomicU16};

#[derive(Debug, Default)]
pub struct Profile {
    runs: AtomicU16,
    /// For each fork, a bit for each way that it has gone, under a saturating count of holding less failing.
    forks: [AtomicI8; Fork::COUNT],
}

/// A test inside an instruction. Tests may share a number, which only blurs what is known of them.
#[derive(Clone, Copy, Debug)]
pub struct Fork(pub u8);

impl Fork {
    pub const COUNT: usize = 20;
}

const WAYS: i8 = 0b11;

impl Profile {
    #[inline(always)]
    pub fn count_run(&self) {
        self.runs.store(self.runs().saturating_add(1), Relaxed);
    }

    #[inline(always)]
    pub fn runs(&self) -> u16 {
        self.runs.load(Relaxed)
    }

    #[inline(always)]
    pub fn record(&self, fork: Fork, holds: bool) {
        let old = self.state(fork);
        let count = old.saturating_add(if holds { WAYS + 1 } else { -WAYS - 1 });
        self.forks[usize::from(fork.0)].store(count & !WAYS | old & WAYS | 1 << u8::from(holds), Relaxed);
    }

    pub fn has_gone(&self, fork: Fork, holds: bool) -> bool {
        self.state(fork) >> u8::from(holds) & 1 == 1
    }

    /// How many forks have gone both ways.
    pub fn open_forks(&self) -> usize {
        self.forks.iter().filter(|state| state.load(Relaxed) & WAYS == WAYS).count()
    }

    pub fn mostly_holds(&self, fork: Fork) -> bool {
        self.state(fork) > WAYS
    }

    #[inline(always)]
    fn state(&self, fork: Fork) -> i8 {
        self.forks[usize::from(fork.0)].load(Relaxed)
    }
}
