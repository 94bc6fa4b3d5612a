//! Proving that a recursion ends, by the size-change principle: if every way round it makes some ground argument smaller
//! in an order that has no endless descent, it cannot go on for ever.

use indexmap::IndexSet;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use super::{Analysis, State, Verdict};
use crate::machine::database::PredicateId;
use crate::optimize::rule::{Call, Rule};

/// A recursion with more ways round than this is not proved to end.
const MAX_PATHS: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// A part of a finite term is smaller than the whole.
    Size,
    /// An integer goes down, and a test keeps it above a constant.
    Count,
    /// From one column of a table to another, where the rows make no cycle.
    Table(PredicateId, usize, usize),
}

/// A term is smaller than an argument of the call by this measure, or with no measure is that argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Descent {
    pub argument: usize,
    pub measure: Option<Measure>,
}

impl Descent {
    /// After one more step. Steps by two measures prove nothing.
    pub fn then(self, measure: Option<Measure>) -> Option<Descent> {
        let agree = self.measure.zip(measure).is_none_or(|(first, second)| first == second);
        agree.then_some(Descent { measure: self.measure.or(measure), ..self })
    }
}

/// A call from one summary to another.
pub struct Edge {
    callee: usize,
    descents: Vec<Option<Descent>>,
    /// Whether it passes on only the caller's own arguments, so that a recursion of such calls soon repeats a goal.
    only_shuffles: bool,
}

impl Edge {
    pub fn new(callee: usize, rule: &Rule, call: &Call, state: &State) -> Edge {
        let descents = call.arguments.iter().map(|&argument| state.descent_of(rule, argument)).collect();
        let is_parameter = |number| rule.parameters().iter().any(|&it| rule.variable(it) == Some(number));
        let only_shuffles = rule.body.len() == 1
            && call.arguments.iter().all(|&argument| rule.variable(argument).is_some_and(is_parameter));
        Edge { callee, descents, only_shuffles }
    }
}

/// A chain of calls, with how each argument at its end compares with those at its start.
type Path = (usize, usize, Vec<Option<Descent>>);

impl Analysis<'_> {
    pub(super) fn is_recursive(&self, summary: usize) -> bool {
        self.summaries.get_index(summary).is_some_and(|((id, _), _)| self.program[*id].cycle.is_some())
    }

    /// Settles `may_loop` for the summaries that have just reached their fixed point.
    pub(super) fn find_loops(&mut self) {
        let (first, mut graph) = (self.settled, DiGraph::<usize, ()>::new());
        (first..self.summaries.len()).for_each(|summary| _ = graph.add_node(summary));
        for caller in first..self.summaries.len() {
            let callees = self.summaries[caller].calls.iter().filter_map(|edge| edge.callee.checked_sub(first));
            graph.extend_with_edges(callees.map(|callee| (NodeIndex::new(caller - first), NodeIndex::new(callee))));
        }
        // Callees come before their callers.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            let members: IndexSet<usize, FxBuildHasher> = component.iter().map(|&node| graph[node]).collect();
            let calls = || members.iter().flat_map(|&from| self.summaries[from].calls.iter().map(move |it| (from, it)));
            let inner: Vec<(usize, &Edge)> = calls().filter(|(_, edge)| members.contains(&edge.callee)).collect();
            let is_checked =
                self.trusts_loop_check && !inner.is_empty() && inner.iter().all(|(_, edge)| edge.only_shuffles);
            let may_loop = calls().any(|(_, edge)| self.summaries[edge.callee].verdict.may_loop)
                || !is_checked && !always_descends(&inner);
            let counts = |edge: &Edge| edge.descents.iter().flatten().any(|it| it.measure == Some(Measure::Count));
            let may_count = inner.iter().any(|(_, edge)| counts(edge))
                || calls().any(|(_, edge)| self.summaries[edge.callee].verdict.may_count);
            let found = Verdict { may_loop, may_count, is_checked, ..Verdict::PURE };
            members.iter().for_each(|&it| self.summaries[it].verdict = self.summaries[it].verdict.with(found));
        }
    }
}

fn always_descends(calls: &[(usize, &Edge)]) -> bool {
    let steps = calls.iter().map(|&(from, edge)| (from, edge.callee, edge.descents.clone()));
    let (mut paths, mut next): (IndexSet<Path, FxBuildHasher>, _) = (steps.collect(), 0);
    while let Some((start, end, descents)) = paths.get_index(next).cloned() {
        let shrinks = |(at, descent): (usize, &Option<Descent>)| {
            descent.is_some_and(|descent| descent.argument == at && descent.measure.is_some())
        };
        let is_steady = start == end && compose(&descents, &descents) == descents;
        if paths.len() > MAX_PATHS || is_steady && !descents.iter().enumerate().any(shrinks) {
            return false;
        }
        let onward = calls.iter().filter(|call| call.0 == end);
        paths.extend(onward.map(|(_, edge)| (start, edge.callee, compose(&descents, &edge.descents))));
        next += 1;
    }
    true
}

fn compose(first: &[Option<Descent>], second: &[Option<Descent>]) -> Vec<Option<Descent>> {
    second.iter().map(|step| step.and_then(|step| first[step.argument]?.then(step.measure))).collect()
}
