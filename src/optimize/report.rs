//! What the optimiser did and what it left alone, as plain data in the terms of the source.

use super::analysis::{Conduct, State};
use super::mode::Mode;
use super::plan::{Step, VersionId};
use super::program::{Lock, Place};
use super::replay::Replay;
use super::rule::{Goal, Kind, Rule};
use super::search::{Outcome, Search, Trial, Tweak};
use super::{Model, Order};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Status};
use crate::machine::database::PredicateId;
use crate::term::{Cell, Terms};

/// A predicate that is left alone is worth a word if its own clauses take this share of the steps.
const HOT: f64 = 0.05;

pub struct Report {
    pub model: Model,
    pub training: Costs,
    /// If there were changes to check, and queries enough to hold some out.
    pub held_out: Option<Costs>,
    pub changes: Vec<Change>,
    pub untouched: Vec<Untouched>,
    /// How the training queries ended that the source neither proved nor failed.
    pub unfinished: Vec<Status>,
    pub first_error: Option<Diagnostic>,
    /// What the training queries would cost under [`Order::Any`], if that was not asked for and changes anything.
    pub in_any_order: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub queries: usize,
    pub before: u64,
    pub after: u64,
}

pub struct Change {
    pub kind: ChangeKind,
    pub predicate: String,
    /// The calls that it is for, such as `allowed(+,+,?)`.
    pub pattern: String,
    pub place: Option<Place>,
    /// The goals or the clauses in order. For a version, nothing and then its tests.
    pub before: Vec<String>,
    pub after: Vec<String>,
    /// What the training queries cost with this change alone taken back, if that was measured.
    pub cost_without: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Version,
    GoalOrder,
    MovedTests,
    ClauseOrder,
    SingleProof,
}

pub struct Untouched {
    pub predicate: String,
    pub place: Option<Place>,
    /// Of the steps that are left, if they were traced.
    pub share: Option<f64>,
    pub obstacle: Obstacle,
}

/// Each text is a goal, or the predicate that is to blame. None is to blame for a query of the sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Locked(Lock),
    Inspected(Option<String>),
    LoopCheck,
    /// It calls a predicate that may change.
    Calls(String, Lock),
    Effect(String),
    Cut,
    MayRaise(String),
    MayLoop(String),
    Sensitive(String),
    Observed(Option<String>),
    /// Another order of its goals or clauses would show in its answers.
    OrderShows,
    NoGain,
}

impl Costs {
    fn of(before: &Replay, after: &Replay) -> Costs {
        Costs { queries: before.runs.len(), before: before.cost(), after: after.cost() }
    }
}

impl Report {
    pub(super) fn new(search: &mut Search, outcome: &Outcome, costs: &[(Tweak, u64)]) -> Report {
        let (source, best) = (&outcome.source, outcome.best.as_ref());
        let statuses = source.replay.runs.iter().map(|run| run.status.clone());
        Report {
            model: search.planner.model,
            training: Costs::of(&source.replay, &best.unwrap_or(source).replay),
            held_out: outcome.held_out.as_ref().map(|[before, after]| Costs::of(before, after)),
            changes: best.map_or_else(Vec::new, |best| search.changes(best, costs)),
            untouched: search.untouched(source, best),
            unfinished: statuses.filter(|status| !matches!(status, Status::Proved | Status::Failed)).collect(),
            first_error: source.replay.error.clone(),
            in_any_order: None,
        }
    }
}

impl Search<'_, '_> {
    fn changes(&self, best: &Trial, costs: &[(Tweak, u64)]) -> Vec<Change> {
        let (planner, engine) = (&*self.planner, &*self.engine);
        let change =
            |id: VersionId, clause: usize, kind, [before, after]: [Vec<String>; 2], undo: Option<Tweak>| Change {
                kind,
                predicate: planner.analysis.program.indicator(engine.machine(), planner.key(id).predicate),
                pattern: show_pattern(
                    engine,
                    planner.analysis.program[planner.key(id).predicate].functor,
                    &planner.key(id).pattern,
                ),
                place: planner.analysis.program.place(engine.machine(), planner[id].clauses[clause].rule.origin),
                before,
                after,
                cost_without: costs.iter().find(|(tweak, _)| Some(tweak) == undo.as_ref()).map(|found| found.1),
            };
        let mut changes = Vec::new();
        for &id in &best.rewrite.guarded {
            let tests = planner.key(id).pattern.iter().zip(1..);
            let tests = tests.filter_map(|(mode, number)| Some(format!("{} argument {number}", mode.tests().last()?)));
            changes.push(change(
                id,
                0,
                ChangeKind::Version,
                [Vec::new(), tests.collect()],
                Some(Tweak::WithoutEntry(id)),
            ));
        }
        for &id in &best.rewrite.written {
            let (clauses, order) = (&planner[id].clauses, best.choices.order(planner, id));
            if !order.is_sorted() {
                let written: Vec<usize> = (0..clauses.len()).collect();
                let orders = [&written[..], order].map(|order| order.iter().map(|at| (at + 1).to_string()).collect());
                changes.push(change(id, 0, ChangeKind::ClauseOrder, orders, Some(Tweak::Clauses(id, written))));
            }
            for (number, clause) in clauses.iter().enumerate() {
                let (rule, steps) = (clause.rule, best.choices.body(planner, id, number));
                let Some(kind) = kind_of(steps, rule) else { continue };
                let show = |term| planner.analysis.program.show(engine.machine(), rule, term);
                let before = rule.body.iter().map(|goal| show(goal.term)).collect();
                let after = steps.iter().map(|step| show_step(&show, rule, step)).collect();
                changes.push(change(id, number, kind, [before, after], Some(Tweak::Goals(id, number, clause.written))));
            }
        }
        changes
    }

    fn untouched(&mut self, source: &Trial, best: Option<&Trial>) -> Vec<Untouched> {
        let program = self.planner.analysis.program;
        let mut hot: Vec<(PredicateId, Vec<Mode>, Option<f64>)> = Vec::new();
        if let Some(trace) = &best.unwrap_or(source).replay.trace {
            let versions = best.iter().flat_map(|best| best.rewrite.names.keys()).map(|&id| self.planner.key(id));
            let own = trace.totals(|site, _| site.clause.map(|clause| clause.0));
            for (id, pattern, counts) in trace.patterns() {
                let steps = own.get(&id).map_or(counts.steps, |own| own.own_steps);
                let share = steps as f64 / trace.steps().max(1) as f64;
                let is_table =
                    program.get(id).is_none_or(|it| it.is_table && !it.lock.is_some_and(Lock::hides_behaviour));
                if share >= HOT && !is_table && hot.iter().all(|known| known.0 != id) {
                    // The analysis may know more of a call than a glance at its arguments shows.
                    let known = versions.clone().find(|key| key.predicate == id).map(|key| key.pattern.clone());
                    hot.push((id, known.unwrap_or(pattern), Some(share)));
                }
            }
        } else {
            let checked = program
                .predicates
                .iter()
                .filter(|(id, it)| it.cycle.is_some() && self.planner.under_loop_check.contains(**id));
            hot.extend(checked.map(|(&id, it)| (id, vec![Mode::Any; it.functor.arity()], None)));
        }
        hot.retain(|(id, ..)| best.is_none_or(|best| !best.rewrite.patch.edits.contains_key(id)));
        hot.sort_by(|left, right| right.2.unwrap_or(0.0).total_cmp(&left.2.unwrap_or(0.0)));
        let describe = |(id, pattern, share): (PredicateId, Vec<Mode>, _)| Untouched {
            obstacle: self.obstacle(id, &pattern),
            predicate: program.indicator(self.engine.machine(), id),
            place: program[id].rules.first().and_then(|rule| program.place(self.engine.machine(), rule.origin)),
            share,
        };
        hot.into_iter().map(describe).collect()
    }

    fn obstacle(&mut self, id: PredicateId, pattern: &[Mode]) -> Obstacle {
        let (planner, engine) = (&mut *self.planner, &*self.engine);
        let program = planner.analysis.program;
        let name = |id: Option<PredicateId>| id.map(|id| program.indicator(engine.machine(), id));
        if let Some(lock) = program[id].lock {
            return Obstacle::Locked(lock);
        } else if let Some(culprit) = planner.exposure.inspected.by(id) {
            return Obstacle::Inspected(name(culprit));
        } else if planner.would_disturb_retrieval(id) {
            return Obstacle::LoopCheck;
        }
        let mut obstacles = Vec::new();
        for rule in &program[id].rules {
            let mut state = State::on_entry(rule, pattern);
            for goal in &rule.body {
                let (verdict, text) =
                    (planner.analysis.judge(rule, goal, &mut state), program.show(engine.machine(), rule, goal.term));
                let callee = if let Kind::Call(call) = &goal.kind { program.get(call.callee) } else { None };
                obstacles.extend(match callee.and_then(|callee| callee.lock).filter(|lock| lock.hides_behaviour()) {
                    Some(lock) => Some((0, Obstacle::Calls(text, lock))),
                    None if verdict.conduct == Conduct::Effect => Some((1, Obstacle::Effect(text))),
                    None if verdict.may_cut => Some((2, Obstacle::Cut)),
                    None if matches!(goal.kind, Kind::Call(_)) && verdict.may_loop => {
                        Some((4, Obstacle::MayLoop(text)))
                    }
                    None if !verdict.is_total() => Some((3, Obstacle::MayRaise(text))),
                    None => (!verdict.is_pure()).then_some((5, Obstacle::Sensitive(text))),
                });
            }
        }
        let is_ordered =
            planner.analysis.verdict(id, pattern.to_vec()).may_repeat && !pattern.iter().all(|it| it.is_ground());
        match (obstacles.into_iter().min_by_key(|found| found.0), planner.exposure.observed.by(id)) {
            (Some((_, obstacle)), _) => obstacle,
            (None, Some(culprit)) if is_ordered => Obstacle::Observed(name(culprit)),
            (None, None) if is_ordered && self.order == Order::Keep => Obstacle::OrderShows,
            _ => Obstacle::NoGain,
        }
    }
}

fn kind_of(steps: &[Step], rule: &Rule) -> Option<ChangeKind> {
    let moves = |is_counted: fn(&&Goal) -> bool| {
        let now = Step::within(steps).filter_map(Step::goal).filter(is_counted);
        !now.map(std::ptr::from_ref).eq(rule.goals().filter(is_counted).map(std::ptr::from_ref))
    };
    match () {
        _ if moves(|goal| matches!(goal.kind, Kind::Call(_))) => Some(ChangeKind::GoalOrder),
        _ if moves(|_| true) => Some(ChangeKind::MovedTests),
        _ => (!Step::are_as_written(steps, rule)).then_some(ChangeKind::SingleProof),
    }
}

fn show_step(show: &dyn Fn(Cell) -> String, rule: &Rule, step: &Step) -> String {
    let all = |steps: &[Step]| steps.iter().map(|step| show_step(show, rule, step)).collect::<Vec<_>>().join(", ");
    match step {
        Step::Goal(goal) | Step::Call(goal, _) => show(goal.term),
        Step::Once(steps) if steps.len() == 1 => format!("once({})", all(steps)),
        Step::Once(steps) => format!("once(({}))", all(steps)),
        Step::Control(goal, parts) => {
            use super::rule::Construct::*;
            let (parts, own): (Vec<String>, _) =
                (parts.iter().map(|it| all(it)).collect(), rule.term.arguments(goal.term));
            match goal.kind {
                Kind::Control(Not, _) => format!("\\+ ({})", parts[0]),
                Kind::Control(Once, _) => format!("once(({}))", parts[0]),
                Kind::Control(Or, _) => format!("({})", parts.join(" ; ")),
                Kind::Control(ForAll, _) => format!("forall(({}), ({}))", parts[0], parts[1]),
                Kind::Control(FindAll, _) => {
                    format!("findall({}, ({}), {})", show(own[0]), parts[0], show(own[2]))
                }
                _ => format!("({} -> {})", parts[0], parts[1..].join(" ; ")),
            }
        }
    }
}

/// Such as `allowed(+,+,?)`, where `+` is a ground argument.
pub fn show_pattern(engine: &Engine, functor: crate::term::Functor, pattern: &[Mode]) -> String {
    let signs: Vec<&str> = pattern.iter().map(|mode| if mode.is_ground() { "+" } else { "?" }).collect();
    let name = engine.name(functor.name());
    if signs.is_empty() { name.to_owned() } else { format!("{name}({})", signs.join(",")) }
}
