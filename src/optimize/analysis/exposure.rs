//! What the program itself can notice of a predicate, besides its set of answers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Conduct, State};
use crate::machine::Machine;
use crate::machine::database::PredicateId;
use crate::optimize::mode::Mode;
use crate::optimize::program::{Lock, Predicate, Program};
use crate::optimize::rule::{Goal, Kind, Rule, parts_of, within};
use crate::term::{Atom, Cell, Functor, Terms};

const CATCHERS: &[&str] = &["catch", "catch_with_backtrace"];
/// These can tell how a goal was proved: by its depth, its calls or the choices that it left.
const METERS: &[&str] = &["call_with_depth_limit", "call_with_inference_limit", "setup_call_cleanup", "call_cleanup"];
const INSPECTORS: &[&str] =
    &["clause", "nth_clause", "listing", "predicate_property", "current_predicate", "abolish", "dynamic"];
const SUSPENDERS: &[&str] = &["freeze", "when", "put_attr"];

/// A set of predicates, each with the predicate that is to blame for it. A query of the sample has none.
#[derive(Default)]
pub struct Exposed {
    each: FxHashMap<PredicateId, Option<PredicateId>>,
    all: Option<Option<PredicateId>>,
}

#[derive(Default)]
pub struct Exposure {
    /// The order or the number of its answers can change what some caller does.
    pub observed: Exposed,
    /// Its errors can be caught.
    pub watched: Exposed,
    /// Its clauses can be read, or its calls counted.
    pub inspected: Exposed,
    pub has_coroutines: bool,
}

impl Exposed {
    pub fn by(&self, id: PredicateId) -> Option<Option<PredicateId>> {
        self.each.get(&id).copied().or(self.all)
    }

    pub fn contains(&self, id: PredicateId) -> bool {
        self.by(id).is_some()
    }

    /// Adds whatever a goal can call.
    pub fn add_below(&mut self, program: &Program, goal: &Goal, culprit: Option<PredicateId>) {
        let mut pending = vec![goal];
        while let Some(goal) = pending.pop() {
            for goal in within(std::slice::from_ref(goal)) {
                let callees = match &goal.kind {
                    Kind::Call(call) => std::slice::from_ref(&call.callee),
                    Kind::Opaque(opaque) => {
                        self.all = self.all.or(opaque.is_open.then_some(culprit));
                        &opaque.reaches
                    }
                    _ => &[],
                };
                for &id in callees {
                    if let (false, Some(callee)) = (self.each.contains_key(&id), program.get(id)) {
                        self.each.insert(id, culprit);
                        pending.extend(callee.rules.iter().flat_map(|rule| &rule.body));
                    }
                }
            }
        }
    }
}

impl Exposure {
    /// All but `observed`, which needs the analysis that this feeds.
    pub fn read(machine: &Machine, program: &Program, sample: &[Rule]) -> Exposure {
        let is_hook = |predicate: &Predicate| machine.atoms.name(predicate.functor.name()) == "attr_unify_hook";
        let mut exposure = Exposure { has_coroutines: program.predicates.values().any(is_hook), ..Exposure::default() };
        for (owner, rule) in owned_rules(program, sample) {
            for goal in rule.goals().filter(|goal| matches!(goal.kind, Kind::Opaque(_))) {
                for part in parts_of(rule.cells(), goal.term) {
                    let Some((functor, arguments)) = rule.term.callable(part) else { continue };
                    let name = machine.atoms.name(functor.name());
                    exposure.has_coroutines |= SUSPENDERS.contains(&name);
                    if CATCHERS.contains(&name) {
                        exposure.watched.add_below(program, goal, owner);
                    } else if METERS.contains(&name) {
                        exposure.inspected.add_below(program, goal, owner);
                    } else if name.starts_with("assert") && arguments.first().is_some_and(|&it| may_be_rule(rule, it)) {
                        exposure.observed.all = Some(owner);
                    } else if INSPECTORS.contains(&name) {
                        let subject = arguments.first().map(|&subject| named_by(rule, subject));
                        exposure.inspect(program, subject.flatten(), owner);
                    }
                }
            }
        }
        exposure
    }

    fn inspect(&mut self, program: &Program, name: Option<Atom>, culprit: Option<PredicateId>) {
        let named = program.predicates.iter().filter(|(_, predicate)| Some(predicate.functor.name()) == name);
        self.inspected.each.extend(named.map(|(&id, _)| (id, culprit)));
        self.inspected.all = self.inspected.all.or(name.is_none().then_some(culprit));
    }

    /// A call is unobserved only if it stands in a clause without effects, and all that follows it is sure to run to
    /// its end with no cut. Otherwise another order of its answers could lose the first one to an error or a loop.
    pub fn find_observers(&mut self, analysis: &mut Analysis, sample: &[Rule]) {
        let program = analysis.program;
        let mut effectful = FxHashSet::default();
        for (&id, predicate) in program.predicates.iter().filter(|(_, predicate)| !predicate.is_table) {
            let verdict = analysis.verdict(id, vec![Mode::Any; predicate.functor.arity()]);
            if verdict.conduct == Conduct::Effect || predicate.lock.is_some_and(Lock::hides_behaviour) {
                effectful.insert(id);
            }
        }
        for (owner, rule) in owned_rules(program, sample) {
            let mut state = State::on_entry(rule, &vec![Mode::Any; rule.parameters().len()]);
            let verdicts: Vec<_> = rule.body.iter().map(|goal| analysis.judge(rule, goal, &mut state)).collect();
            let mut is_blind = !owner.is_some_and(|owner| effectful.contains(&owner));
            for (goal, verdict) in rule.body.iter().zip(verdicts).rev() {
                if !is_blind || !matches!(goal.kind, Kind::Call(_)) {
                    self.observed.add_below(program, goal, owner);
                }
                is_blind &= verdict.is_total() && verdict.is_silent();
            }
        }
    }
}

fn owned_rules<'a>(program: &'a Program, sample: &'a [Rule]) -> impl Iterator<Item = (Option<PredicateId>, &'a Rule)> {
    let own = program.predicates.iter().flat_map(|(&id, it)| it.rules.iter().map(move |rule| (Some(id), rule)));
    own.chain(sample.iter().map(|query| (None, query)))
}

fn may_be_rule(rule: &Rule, clause: Cell) -> bool {
    named_by(rule, clause).is_none_or(|name| name == Atom::NECK)
}

/// The name of the predicate that a head or an indicator stands for, if the text tells.
fn named_by(rule: &Rule, mut subject: Cell) -> Option<Atom> {
    loop {
        subject = match rule.term.callable(subject)? {
            (functor, &[_, plain]) if functor.name() == Atom::COLON => plain,
            (functor, &[name, _]) if [Atom::SLASH, Atom::DOUBLE_SLASH].contains(&functor.name()) => name,
            (functor, _) => {
                return (functor != Functor::LIST && functor.name() != Atom::COMMA).then_some(functor.name());
            }
        };
    }
}
