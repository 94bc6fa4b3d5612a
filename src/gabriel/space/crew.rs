//! Forks of a domain, one for each thread. Results come back in order, so nothing depends on how many there are.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::engine::Allowance;
use crate::gabriel::{Domain, Error, Watch};

/// The states that one worker takes at a time.
pub(super) const CHUNK: usize = 128;

/// The states between two merges. Their results are held in memory until then.
pub(super) const BATCH: usize = 64 * CHUNK;

/// The memory is shared out again whenever the graph has grown by this much.
const GRAIN: usize = 1 << 18;

pub(super) struct Crew {
    domains: Vec<Box<dyn Domain>>,
    allowance: Allowance,
    /// The part of that which the graph has, or may soon have.
    taken: usize,
}

impl Crew {
    pub fn new(domain: Box<dyn Domain>) -> Crew {
        Crew { allowance: domain.allowance(), domains: vec![domain], taken: 0 }
    }

    pub fn leader(&mut self) -> &mut dyn Domain {
        self.domains[0].as_mut()
    }

    /// Leaves `bytes` to the graph, and says whether a domain can still run beside it.
    #[inline]
    pub fn leave(&mut self, bytes: usize) -> bool {
        if bytes.next_multiple_of(GRAIN) == self.taken {
            return true;
        }
        if self.allowance.less(bytes.next_multiple_of(GRAIN)).split(1).is_none() {
            return false;
        }
        self.taken = bytes.next_multiple_of(GRAIN);
        self.resize(self.domains.len());
        true
    }

    /// What the graph and the forks leave.
    pub fn spare(&self) -> usize {
        self.allowance.less(self.taken + self.allowance.program).bytes
    }

    /// Keeps as many forks as are wanted and fit, and shares the memory out among them.
    fn resize(&mut self, wanted: usize) {
        let Some((count, share)) = self.allowance.less(self.taken).split(wanted) else { return };
        self.domains.truncate(count);
        while self.domains.len() < count {
            self.domains.push(self.domains[0].fork());
        }
        self.domains.iter_mut().for_each(|domain| domain.set_memory_limit(share));
    }

    /// Runs `work` on each chunk of `items`. Of several errors, it returns the earliest chunk's.
    pub fn run<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        watch: &Watch,
        work: impl Fn(&mut dyn Domain, &[T]) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        if items.len() > CHUNK {
            self.resize(rayon::current_num_threads());
        }
        self.with_room(|crew| crew.share_out(items, watch, &work))
    }

    /// If a fork runs out of its share of the memory, tries again with one that has it all.
    #[inline]
    pub fn with_room<R>(&mut self, mut work: impl FnMut(&mut Crew) -> Result<R, Error>) -> Result<R, Error> {
        match work(self) {
            Err(error) if error.is_out_of_memory() && self.domains.len() > 1 => {
                self.resize(1);
                work(self)
            }
            outcome => outcome,
        }
    }

    fn share_out<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        watch: &Watch,
        work: &(impl Fn(&mut dyn Domain, &[T]) -> Result<R, Error> + Sync),
    ) -> Result<Vec<R>, Error> {
        if items.len() <= CHUNK {
            return Ok(vec![work(self.leader(), items)?]);
        }
        let next = AtomicUsize::new(0);
        let take_chunks = |domain: &mut Box<dyn Domain>| {
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(chunk) = items.chunks(CHUNK).nth(index) else { return results };
                let result = watch.check().and_then(|()| work(domain.as_mut(), chunk));
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                results.push((index, result));
            }
        };
        let mut results: Vec<_> = self.domains.par_iter_mut().flat_map_iter(take_chunks).collect();
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
