//! The learners. Each proposes rules, and asks a [`Judge`] what they mean.
//!
//! Effort is counted in states visited and sampling is seeded, so the result is the same on any machine.

mod conditions;
mod covering;
mod goals;
mod lesson;
mod polish;
mod proved;
mod ranking;
mod short;

pub(super) use covering::{Draft, argued_rules, draft, suggest};
pub(super) use lesson::{Course, Lesson};

use super::judge::Judge;
use super::{Answers, Error, Graph, Rule, Space, StateId, Strategy, trial};

/// How to learn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub method: Method,
    pub depth: Option<u8>,
    /// The most examples for the paper's method, if not [`EXAMPLE_LIMIT`].
    pub examples: Option<usize>,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// Short lists of rules, chosen by verification.
    #[default]
    Proved,
    /// Algorithm 1 of Možina, Guid, Sadikov and Bratko, "Goal-Based Rule Learning" (2009).
    Paper,
}

/// The paper's method learns a rule for every few dozen examples, so beyond this many it takes a sample.
pub const EXAMPLE_LIMIT: usize = 5000;

/// The usual depths of the paper's method.
const GAME_DEPTH: u8 = 3;
const PUZZLE_DEPTH: u8 = 8;

/// Around the paths of a space that is not listed, the depth grows until this many states are known.
const NEARBY_STATES: usize = 200_000;

/// Learns a strategy in which every argument stands.
pub fn learn(space: &mut Space, settings: Settings, answers: &Answers) -> Result<Strategy, Error> {
    space.describe()?;
    if settings.method == Method::Proved && space.graph().is_listed() {
        let course = Course::new(space, settings, answers)?;
        return proved::learn(space.graph(), space.watch(), &course, answers, settings.depth);
    }
    let depth = settings.depth.map_or_else(|| usual_depth(space), Ok)?;
    let course = Course::new(space, Settings { depth: Some(depth), ..settings }, answers)?;
    let judge = Judge::new(space.graph(), depth, space.watch());
    let lesson = Lesson::new(&judge, &course, answers);
    if settings.method == Method::Paper {
        return Ok(Strategy { depth, rules: covering::paper(&lesson)? });
    }
    let candidates = proved::unverified(&lesson)?;
    best_on_samples(space, depth, candidates, settings.seed)
}

fn usual_depth(space: &mut Space) -> Result<u8, Error> {
    let usual = if space.features().two_players { GAME_DEPTH } else { PUZZLE_DEPTH };
    if space.graph().is_listed() {
        return Ok(deepest_below(space.graph(), 3).min(usual));
    }
    let on_paths: Vec<StateId> = space.graph().paths().concat();
    for depth in 1..usual {
        if space.surround(&on_paths, depth)? > NEARBY_STATES / 2 {
            return Ok(depth);
        }
    }
    Ok(usual)
}

/// The greatest depth, of at least 1, at which plain search decides under one in `parts` of the states.
fn deepest_below(graph: &Graph, parts: usize) -> u8 {
    let mut distances: Vec<u32> = graph.winnable().filter_map(|state| graph.distance(state)).collect();
    distances.sort_unstable();
    let too_deep = distances.get(distances.len().div_ceil(parts).saturating_sub(1)).copied().unwrap_or(0);
    too_deep.saturating_sub(1).clamp(1, super::MAX_DEPTH.into()) as u8
}

fn best_on_samples(space: &mut Space, depth: u8, candidates: Vec<Vec<Rule>>, seed: u64) -> Result<Strategy, Error> {
    let mut best = (0, Strategy { depth, rules: Vec::new() });
    for rules in candidates {
        let strategy = Strategy { depth, rules };
        let solved = trial::run(space, &strategy, seed)?.solved;
        if solved > best.0 || best.1.rules.is_empty() {
            best = (solved, strategy);
        }
    }
    Ok(best.1)
}
