//! Running trials on all cores.
//!
//! Each trial has a random stream of its own, and only sums are kept, so neither the results nor the memory depend on
//! which thread ran what or on how many trials there are.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::methods::Settings;
use super::{Bench, Query, Sampling, Store, Tally};
use crate::engine::Engine;
use crate::error::Stop;

pub type Random = rand_chacha::ChaCha8Rng;

pub fn random(seed: u64, stream: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(stream);
    random
}

/// What `:curve` and `:compare` have in common. The queries must have no side effects.
#[derive(Clone, Copy)]
pub struct Experiment<'a> {
    pub sampling: Sampling<'a>,
    pub trials: u64,
    pub seed: u64,
    /// The store that each trial starts from.
    pub start: &'a Store,
    pub settings: &'a Settings,
}

/// Who does the work.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// Each thread gets a fork of it.
    pub engine: &'a Engine,
    pub pool: &'a ThreadPool,
    /// Called after each trial.
    pub tick: &'a (dyn Fn() + Sync),
}

/// One trial's queries, and what is left of its random stream.
pub(super) struct Trial {
    pub train: Vec<Query>,
    pub test: Tally,
    pub random: Random,
}

impl Experiment<'_> {
    /// Has `work` add each trial to `rows` totals, and gives each thread's totals.
    pub(super) fn run<Total: Default + Send>(
        &self,
        crew: Crew,
        rows: usize,
        work: impl Fn(&mut Bench, &Trial, &mut [Total]) -> Result<(), Stop> + Sync,
    ) -> Result<Vec<Vec<Total>>, Stop> {
        let threads = self.trials.min(crew.pool.current_num_threads() as u64) as usize;
        match self.run_on(threads, crew, rows, &work) {
            // One thread has all the memory to itself.
            Err(Stop::Memory) if threads > 1 => self.run_on(1, crew, rows, &work),
            totals => totals,
        }
    }

    fn run_on<Total: Default + Send>(
        &self,
        threads: usize,
        crew: Crew,
        rows: usize,
        work: &(impl Fn(&mut Bench, &Trial, &mut [Total]) -> Result<(), Stop> + Sync),
    ) -> Result<Vec<Vec<Total>>, Stop> {
        let forks = crew.engine.workers(threads).ok_or(Stop::Memory)?;
        let (next, tick, is_cramped) = (AtomicU64::new(0), crew.tick, forks.len() > 1);
        let worker = |mut engine: Engine| {
            let mut bench = Bench::new(&mut engine);
            bench.is_cramped = is_cramped;
            let mut totals: Vec<Total> = (0..rows).map(|_| Total::default()).collect();
            for number in
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&it| it < self.trials)
            {
                let mut random = random(self.seed, number);
                let (train, test) = self.sampling.draw(&mut random);
                let outcome = work(&mut bench, &Trial { train, test, random }, &mut totals);
                outcome.inspect_err(|_| next.store(self.trials, Ordering::Relaxed))?;
                tick();
            }
            Ok(totals)
        };
        crew.pool.install(|| forks.into_par_iter().with_max_len(1).map(worker).collect())
    }
}
