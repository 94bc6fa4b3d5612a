//! The proof: a state is proved if every chain of realizations from it ends solved.
//!
//! The chains form a graph, from each state to the ends of the rule that fires there. A state is proved exactly when
//! it reaches neither a cycle nor a state where no rule fires, and its length is its longest path.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::search::End;
use super::{Error, Graph, Phase, Rule, StateId};

/// What verification found. The lengths, in moves, cover the proved states only.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The unsolved states with the player to move that can be won.
    pub states: usize,
    pub proved: usize,
    pub mean_length: f64,
    pub max_length: u32,
    pub optimal_mean_length: f64,
    /// Rule 0 first.
    pub usage: Vec<Usage>,
    /// Nearest to solved first.
    pub unproved: Vec<StateId>,
    pub failure: Option<Failure>,
}

/// How much one rule is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The states in which it fires.
    pub states: usize,
    /// The median of the moves that its goal needs there.
    pub usual_depth: u8,
}

/// A way to follow the strategy from a winnable state and not win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub start: StateId,
    pub legs: Vec<Leg>,
    pub ending: Ending,
}

/// One realization.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    /// The rule's number, from 1.
    pub rule: usize,
    /// From the state where the rule fired to the target.
    pub line: Vec<StateId>,
}

/// How following a strategy can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Solved,
    NoRule,
    /// The state can no longer be won.
    Lost,
    /// The state was seen before.
    Loop,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// On the chain that is being followed, or known to fail.
    Unproved,
    Proved(u32),
}

impl Verdict {
    pub fn is_complete(&self) -> bool {
        self.proved == self.states
    }

    /// Whether plain search decides most states, so that the rules hardly deserve the name of a strategy.
    pub fn is_mostly_search(&self) -> bool {
        2 * self.usage[0].states > self.states
    }
}

/// Where each rule fires, and how its realizations end. That depends on no later rule, so a list can take over the
/// work done for another that begins in the same way.
#[derive(Clone, Default)]
pub(super) struct Firings(Vec<Arc<Layer>>);

struct Layer {
    rule: Rule,
    fired: Vec<Firing>,
    /// About what the firings take, with those of the earlier rules.
    bytes: usize,
    /// The states that are left for later rules.
    rest: Vec<StateId>,
}

struct Firing {
    state: StateId,
    moves: u8,
    ends: Box<[End]>,
}

impl Firings {
    /// The states in which the rule at this place fires.
    pub fn states(&self, place: usize) -> Vec<StateId> {
        self.0.get(place).map_or(Vec::new(), |layer| layer.fired.iter().map(|firing| firing.state).collect())
    }

    fn update(
        &mut self,
        judge: &Judge<'_>,
        rules: &[Rule],
        open: &[StateId],
        phase: Option<Phase>,
    ) -> Result<(), Error> {
        let shared = self.0.iter().zip(rules).take_while(|(layer, rule)| layer.rule == **rule).count();
        self.0.truncate(shared);
        for (place, rule) in rules.iter().enumerate().skip(shared) {
            phase.map_or(Ok(()), |phase| judge.watch.report(phase, place, rules.len()))?;
            let states = self.0.last().map_or(open, |layer| &layer.rest);
            let bytes = AtomicUsize::new(self.0.last().map_or(0, |layer| layer.bytes) + size_of_val(states));
            let fits = || bytes.load(Ordering::Relaxed) <= judge.graph.spare;
            let (fired, rest) = judge.cover(&rules[..=place], states, |search, state| {
                let ends: Vec<End> = if fits() { search.realize(state).ends().collect() } else { Vec::new() };
                bytes.fetch_add(4 * size_of::<Firing>() + size_of_val(ends.as_slice()), Ordering::Relaxed);
                Firing { state, moves: search.fewest_moves(state).unwrap_or(0), ends: ends.as_slice().into() }
            })?;
            fits().then_some(()).ok_or(Error::ProofTooLarge)?;
            self.0.push(Arc::new(Layer { rule: rule.clone(), fired, bytes: bytes.into_inner(), rest }));
        }
        Ok(())
    }

    /// Each firing beside its rule's number.
    fn all(&self) -> impl Iterator<Item = (usize, &Firing)> {
        (1..).zip(&self.0).flat_map(|(number, layer)| layer.fired.iter().map(move |firing| (number, firing)))
    }
}

/// `firings` may come from another list at the same depth, and is brought up to date.
pub(super) fn verify(
    judge: &Judge<'_>,
    rules: &[Rule],
    firings: &mut Firings,
    phase: Option<Phase>,
) -> Result<Verdict, Error> {
    let graph = judge.graph;
    let winnable: Vec<StateId> = graph.winnable().collect();
    let open = judge.beyond_search(&winnable);
    firings.update(judge, rules, &open, phase)?;
    judge.charge(4 * graph.state_count() as u64);

    let solved_by_search = winnable.iter().filter_map(|&state| u8::try_from(graph.distance(state)?).ok());
    let depths = solved_by_search.filter(|&moves| moves <= judge.depth).map(|moves| (0, moves));
    let usage = usage(rules.len(), depths.chain(firings.all().map(|(rule, firing)| (rule, firing.moves))));

    let mut ends: Vec<&[End]> = vec![&[]; graph.state_count()];
    for (_, firing) in firings.all() {
        ends[firing.state.index()] = &firing.ends;
    }
    let marks = prove(graph, judge.depth, &open, &ends);

    let (mut total, mut optimal, mut max_length, mut unproved) = (0, 0, 0, Vec::new());
    for &state in &winnable {
        if let Mark::Proved(length) = marks[state.index()] {
            total += u64::from(length);
            optimal += u64::from(graph.distance(state).unwrap_or(0));
            max_length = max_length.max(length);
        } else {
            unproved.push(state);
        }
    }
    unproved.sort_by_key(|&state| graph.distance(state));
    let proved = winnable.len() - unproved.len();
    let mean = |sum: u64| sum as f64 / proved.max(1) as f64;
    Ok(Verdict {
        states: winnable.len(),
        proved,
        mean_length: mean(total),
        max_length,
        optimal_mean_length: mean(optimal),
        usage,
        failure: unproved.first().map(|&start| failure(judge, rules, start, &marks)),
        unproved,
    })
}

/// Tallies pairs of a rule's number and the moves that its goal needed.
pub(super) fn usage(rules: usize, firings: impl Iterator<Item = (usize, u8)>) -> Vec<Usage> {
    let mut depths = vec![Vec::new(); rules + 1];
    firings.for_each(|(rule, moves)| depths[rule].push(moves));
    let summarise = |mut depths: Vec<u8>| {
        depths.sort_unstable();
        Usage { states: depths.len(), usual_depth: depths.get(depths.len() / 2).copied().unwrap_or(0) }
    };
    depths.into_iter().map(summarise).collect()
}

fn prove(graph: &Graph, depth: u8, open: &[StateId], ends: &[&[End]]) -> Vec<Mark> {
    // Rule 0 plays perfectly, so its length is the distance.
    let first_mark = |state| match graph.distance(state) {
        Some(distance) if distance <= depth.into() => Mark::Proved(distance),
        _ if ends[state.index()].is_empty() => Mark::Unproved,
        _ => Mark::Unseen,
    };
    let mut marks: Vec<Mark> = graph.ids().map(first_mark).collect();
    // Each link is a state, how many of its ends are proved, and the longest way through those.
    let mut chain: Vec<(StateId, usize, u32)> = Vec::new();
    for &start in open {
        if marks[start.index()] == Mark::Unseen {
            chain.push((start, 0, 0));
        }
        while let Some((state, done, longest)) = chain.last_mut() {
            marks[state.index()] = Mark::Unproved;
            let Some(end) = ends[state.index()].get(*done) else {
                marks[state.index()] = Mark::Proved(*longest);
                chain.pop();
                continue;
            };
            match marks[end.state.index()] {
                Mark::Proved(length) => (*done, *longest) = (*done + 1, (*longest).max(length + u32::from(end.moves))),
                Mark::Unseen => chain.push((end.state, 0, 0)),
                Mark::Unproved => chain.clear(),
            }
        }
    }
    marks
}

/// Follows unproved ends from `start`, choosing those that show the trouble soonest.
fn failure(judge: &Judge<'_>, rules: &[Rule], start: StateId, marks: &[Mark]) -> Failure {
    let graph = judge.graph;
    let (mut state, mut legs, mut seen) = (start, Vec::new(), FxHashSet::default());
    let ending = judge.search(|search| {
        loop {
            if graph.is_lost(state) {
                return Ending::Lost;
            }
            if !seen.insert(state) {
                return Ending::Loop;
            }
            let Some(rule) = search.fire(rules, state) else { return Ending::NoRule };
            let realizations = search.realize(state);
            let unproved = realizations.ends().map(|end| end.state).filter(|end| marks[end.index()] == Mark::Unproved);
            let Some(end) = unproved.min_by_key(|end| (!seen.contains(end), graph.distance(*end))) else {
                return Ending::NoRule;
            };
            legs.push(Leg { rule, line: realizations.line_to(end) });
            state = end;
        }
    });
    Failure { start, legs, ending }
}
