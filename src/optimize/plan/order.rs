//! Which goal of a conjunction may pass which, and a search for the cheapest order that those rules allow.
//!
//! A goal moves ahead only if, where it lands, it is pure and sure to end without an error. Then either it has at most
//! one answer there, so that the answers of the whole keep their order, or nothing can see that order.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::body::Setting;
use super::{Estimate, Freedom, Planner};
use crate::machine::database::PredicateId;
use crate::optimize::Model;
use crate::optimize::analysis::{State, Verdict};
use crate::optimize::rule::{Goal, Kind, within};

/// A longer conjunction keeps its order.
const MAX_GOALS: usize = 64;

/// How many partial orders the search keeps at each length, and how many whole ones it offers besides the source's.
const BEAM: usize = 48;
const OFFERS: usize = 3;

/// An order has to promise this share of the source's cost, or less, to be tried before it.
const WORTHWHILE: f64 = 0.9;

/// A conjunction, and what its goals can do as they are written.
pub struct Conjunction<'a> {
    pub setting: Setting<'a>,
    pub goals: &'a [Goal],
    written: Vec<Verdict>,
    /// The stretches within which the order of the answers cannot be seen.
    regions: Vec<Range<usize>>,
}

#[derive(Clone)]
struct Partial {
    order: Vec<usize>,
    placed: u64,
    state: State,
    estimate: Estimate,
}

impl Conjunction<'_> {
    pub fn region_of(&self, position: usize) -> Option<usize> {
        self.regions.iter().position(|region| region.contains(&position))
    }
}

impl<'a> Planner<'a> {
    pub(super) fn conjunction(&mut self, setting: Setting<'a>, goals: &'a [Goal], start: &State) -> Conjunction<'a> {
        let (mut state, mut states, mut written) = (start.clone(), Vec::new(), Vec::new());
        for goal in goals {
            states.extend((goals.len() <= MAX_GOALS).then(|| state.clone()));
            written.push(self.analysis.judge(setting.rule, goal, &mut state));
        }
        let (mut regions, mut first) = (Vec::new(), 0);
        while first < states.len() {
            let run = written[first..].iter().take_while(|verdict| verdict.is_pure() && verdict.is_total()).count();
            let is_tail = written[first..].iter().all(|verdict| verdict.is_silent() && verdict.is_total());
            let is_unseen = |&end: &usize| {
                setting.freedom.of_order && is_tail || states[first].hides(setting.rule, &goals[first..end])
            };
            let end = (first + 1..=first + run).rev().find(is_unseen);
            regions.extend(end.map(|end| first..end));
            first = end.unwrap_or(first + 1);
        }
        Conjunction { setting, goals, written, regions }
    }

    /// Safe orders, the most promising first. The source's is among them.
    pub(super) fn orders(&mut self, conjunction: &Conjunction<'a>, start: &State) -> Vec<Vec<usize>> {
        let (count, written) = (conjunction.goals.len(), (0..conjunction.goals.len()).collect::<Vec<_>>());
        if !(2..=MAX_GOALS).contains(&count) {
            return vec![written];
        }
        let empty = Partial { order: Vec::new(), placed: 0, state: start.clone(), estimate: Estimate::TRUE };
        let source = written.iter().try_fold(empty.clone(), |partial, &next| self.place(conjunction, &partial, next));
        let mut beam = vec![empty];
        for _ in 0..count {
            let mut longer: Vec<Partial> = Vec::new();
            for partial in &beam {
                let waiting = (0..count).filter(|next| partial.placed >> next & 1 == 0);
                let options: Vec<Partial> = waiting.filter_map(|next| self.place(conjunction, partial, next)).collect();
                // A test that costs next to nothing is best run at once, which spares the search all its other places.
                let test = options.iter().position(|it| it.order.last().is_some_and(|&at| is_test(conjunction, at)));
                longer.extend(
                    options.into_iter().enumerate().filter(|it| test.is_none_or(|at| at == it.0)).map(|it| it.1),
                );
            }
            longer.sort_by(|left, right| left.outlook(count).total_cmp(&right.outlook(count)));
            let mut seen = FxHashSet::default();
            longer.retain(|partial| seen.insert((partial.placed, partial.order[0])));
            longer.truncate(BEAM);
            beam = longer;
        }
        let bar = if self.model == Model::Steps { WORTHWHILE } else { 1.0 };
        let bar = source.map_or(0.0, |source| source.estimate.cost * bar);
        beam.retain(|partial| partial.order != written);
        beam.truncate(OFFERS);
        let better = beam.iter().take_while(|partial| partial.estimate.cost < bar).count();
        let mut orders: Vec<Vec<usize>> = beam.into_iter().map(|partial| partial.order).collect();
        orders.insert(better, written);
        orders
    }

    /// Adds a goal to an order, if it may come next.
    fn place(&mut self, conjunction: &Conjunction<'a>, partial: &Partial, next: usize) -> Option<Partial> {
        let Conjunction { setting, goals, written, .. } = conjunction;
        let (goal, was) = (&goals[next], written[next]);
        let passed = || (0..next).filter(|earlier| partial.placed >> earlier & 1 == 0);
        let is_moved = passed().next().is_some();
        let may_be_passed = |earlier: usize| self.may_prune(setting.owner, written[earlier]);
        let is_fixed = || !was.is_pure() || goal.is_fail() || self.recurs(setting.owner, std::slice::from_ref(goal));
        if is_moved && (is_fixed() || !passed().all(may_be_passed)) {
            return None;
        }
        let mut state = partial.state.clone();
        let now = self.analysis.judge(setting.rule, goal, &mut state);
        let is_no_worse = now.conduct <= was.conduct && (now.is_total() || !was.is_total());
        let (region, binds_nothing) = (conjunction.region_of(next), partial.state.hides(setting.rule, [goal]));
        let may_pass = |earlier: usize| {
            region.is_some() && region == conjunction.region_of(earlier)
                || !now.may_repeat && (binds_nothing || written[earlier].is_pure())
        };
        (is_no_worse && (!is_moved || now.is_pure() && now.may_go_first() && passed().all(may_pass))).then_some(())?;

        let freedom =
            Freedom { of_order: region.is_some(), of_repeats: region.is_some() && setting.freedom.of_repeats };
        let mut own = self.estimate_goal(Setting { freedom, ..*setting }, goal, &partial.state);
        if binds_nothing && setting.freedom.of_repeats {
            own = own.once();
        }
        let order = partial.order.iter().copied().chain([next]).collect();
        Some(Partial { order, placed: partial.placed | 1 << next, state, estimate: partial.estimate.and(own) })
    }

    /// The proof that a recursion ends is about the source, so a recursive call stays behind all that it was behind.
    pub(super) fn recurs(&self, owner: PredicateId, goals: &[Goal]) -> bool {
        let program = self.analysis.program;
        let cycle = program[owner].cycle;
        within(goals).any(|goal| match &goal.kind {
            Kind::Call(call) => cycle.is_some() && program.get(call.callee).is_some_and(|it| it.cycle == cycle),
            _ => false,
        })
    }
}

impl Partial {
    /// Its cost so far, and a step of each remaining goal for each of its answers.
    fn outlook(&self, count: usize) -> f64 {
        self.estimate.cost + self.estimate.answers * (count - self.order.len()) as f64
    }
}

fn is_test(conjunction: &Conjunction, position: usize) -> bool {
    use crate::optimize::builtin::Builtin::{Compare, Differ, Test};
    matches!(conjunction.goals[position].kind, Kind::Builtin(Compare(_) | Differ | Test(_)))
}
