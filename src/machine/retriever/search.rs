//! One call in `learn` mode: the facts in order, then the rules that control rules prefer, then the other rules.
//! A pinned call takes its clauses as they come.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::ancestors::Node;
use super::cluster::{Goal, Preference};
use super::group::Group;
use super::{Controls, Order, Recording, Retriever};
use crate::compile::EntryId;
use crate::error::{Error, Stop};
use crate::machine::Machine;
use crate::machine::database::{ClauseId, Generation, PredicateId};
use crate::machine::routines::Routine;
use crate::term::{Cell, Functor, Tag, Term, Terms};

/// A recursion through a negation, a condition or the like has no ancestors to count. It may go this many times as deep.
const LEVELS_A_DEPTH: u64 = 10;

/// One call of a predicate, whose arguments are resolved in the registers.
#[derive(Clone, Copy)]
struct Call {
    id: PredicateId,
    functor: Functor,
    generation: Generation,
}

impl Machine {
    pub(in crate::machine) fn retrieve(&mut self) -> Result<EntryId, Error> {
        let id = self.called_predicate()?;
        let (parent, depth) = (self.parent(), self.retriever.limits.depth);
        if parent.depth() as u64 >= depth || parent.level() as u64 >= depth.saturating_mul(LEVELS_A_DEPTH) {
            return Err(Stop::Depth.into());
        }
        self.refresh_group(id);
        let arity = self.resolve_arguments(id);
        let call = Call { id, functor: self.database[id].functor, generation: self.database.generation() };
        if self.group(call).cycle.is_some_and(|cycle| self.repeats_an_ancestor(id, arity, cycle)) {
            return Ok(self.fail());
        }
        let is_pinned =
            self.group(call).is_pinned || self.retriever.order == Order::Source || self.parent().is_pinned();
        self.next_clause(call, None, is_pinned)
    }

    /// A call's progress is the last clause that it used and whether it is pinned, or else the list of the rules that
    /// it has yet to try and its node.
    pub(in crate::machine) fn reretrieve(&mut self) -> Result<EntryId, Error> {
        let [progress, detail, generation, id] = self.resume_iteration();
        let id = PredicateId(id.index() as u32);
        let call = Call { id, functor: self.database[id].functor, generation: Generation(generation.index() as u64) };
        // A chain of facts makes no call, so nothing else would notice an interrupt.
        if self.is_interrupted() {
            return Err(Stop::Interrupt.into());
        }
        if !progress.is(Tag::Integer) {
            return self.next_rule(call, detail, progress);
        }
        self.refresh_group(id);
        self.next_clause(call, Some(ClauseId(progress.index() as u32)), detail == Cell::count(1))
    }

    #[inline(always)]
    fn group(&self, call: Call) -> &Group {
        &self.retriever.groups[call.id.0 as usize]
    }

    #[inline(always)]
    fn suspend(&mut self, call: Call, progress: Cell, detail: Cell) -> Result<(), Error> {
        let state = [progress, detail, Cell::count(call.generation.0 as usize), Cell::count(call.id.0 as usize)];
        self.suspend_iteration(Routine::Reretrieve, call.functor.arity(), state)
    }

    /// Goes on to the next fact or, if the call is pinned, to the next fact or rule.
    #[inline(always)]
    fn next_clause(&mut self, call: Call, last: Option<ClauseId>, is_pinned: bool) -> Result<EntryId, Error> {
        let (clauses, arguments) = (&self.database[call.id].clauses, &self.registers.x[..call.functor.arity()]);
        let mut rest = clauses.from(last.unwrap_or(clauses.first()));
        if last.is_some() {
            rest.next();
        }
        let mut tried = 0;
        let found = loop {
            let Some(clause) = rest.next() else { break None };
            if (is_pinned || !clauses[clause].is_rule) && clauses[clause].is_visible(call.generation) {
                tried += 1;
                // Most facts differ from the goal in their first argument, which is quicker to see.
                let firsts = clauses.head(clause).first().zip(arguments.first());
                if firsts.is_none_or(|(own, given)| own == given || !own.is_immediate() || given.is_variable())
                    && clauses.may_match(clause, &self.heap, arguments)
                {
                    break Some(clause);
                }
            }
        };
        let group = &mut self.retriever.groups[call.id.0 as usize];
        let (has_others, has_rules) = (!group.others.is_empty(), !is_pinned && !group.rules.is_empty());
        let has_more = rest.next().is_some() || has_others || has_rules;
        drop(rest);
        if has_others {
            let rank = |clause: Option<ClauseId>| clause.map(|clause| clauses[clause].rank());
            let passed = rank(last).unwrap_or(i64::MIN)..rank(found).unwrap_or(i64::MAX);
            let [facts, rules] = group.others_within(&self.database, call.generation, passed);
            tried += if is_pinned { facts + rules } else { facts };
        }
        self.retriever.spend(tried)?;

        let Some(clause) = found else { return if has_rules { self.first_rule(call) } else { Ok(self.fail()) } };
        let (level, is_rule) = (self.level(), clauses[clause].is_rule);
        if has_more {
            self.suspend(call, Cell::count(clause.0 as usize), Cell::count(is_pinned.into()))?;
        }
        if is_rule {
            let node = self.node_of(call);
            return self.run_rule(call, node, clause, level);
        }
        if self.retriever.recording != Recording::Off {
            let goal = self.goal(call);
            self.record(goal, call.id, clause);
        }
        Ok(if self.unify_head(call.id, clause).is_some() { self.succeed() } else { self.fail() })
    }

    /// Lists the rules in the order in which to try them, each as a clause's number, or `[]` if it has another arity.
    fn first_rule(&mut self, call: Call) -> Result<EntryId, Error> {
        let mut preferred = SmallVec::new();
        self.preferred_rules(call, &mut preferred)?;
        let (group, database) = (&self.retriever.groups[call.id.0 as usize], &self.database);
        let item = |place: usize| {
            let (id, clause) = group.rules[place];
            let item = if id == call.id { Cell::count(clause.0 as usize) } else { Cell::NIL };
            database[id].clauses[clause].is_visible(call.generation).then_some(item)
        };
        let plan = if preferred.is_empty() {
            self.heap.list((0..group.rules.len()).filter_map(item))
        } else {
            let mut is_listed: SmallVec<[bool; 32]> = smallvec::smallvec![false; group.rules.len()];
            let places = preferred.iter().map(|preference| preference.1).chain(0..group.rules.len());
            let firsts = places.filter(|&place| !std::mem::replace(&mut is_listed[place], true));
            self.heap.list(firsts.filter_map(item))
        };
        let node = self.node_of(call);
        self.next_rule(call, node, plan)
    }

    #[inline(always)]
    fn node_of(&mut self, call: Call) -> Cell {
        let lineage =
            self.group(call).cycle.map(|cycle| self.recursion(call.id, call.functor.arity(), cycle).lineage());
        let goal = self.goal(call);
        self.node(goal, lineage)
    }

    /// Tests the control rules. Those that unify give a weight and the place of a rule in the group, the winners first.
    #[inline(always)]
    fn preferred_rules(
        &mut self,
        call: Call,
        preferred: &mut SmallVec<[(Reverse<u64>, usize); 8]>,
    ) -> Result<(), Stop> {
        let Retriever { groups, controls, order, .. } = &mut self.retriever;
        let (cluster, aside) = (&mut groups[call.id.0 as usize].cluster, controls.aside);
        if cluster.members.is_empty() || *order != Order::Guided {
            return Ok(());
        }
        let (mut candidates, arguments) = (SmallVec::new(), &self.registers.x[..call.functor.arity()]);
        cluster.look_up(controls.rules(), Goal { functor: call.functor, heap: &self.heap, arguments }, &mut candidates);
        let size = cluster.members.len() - usize::from(aside.is_some_and(|aside| cluster.contains(aside)));
        self.retriever.spend(size)?;
        if let Retriever { groups, controls: Controls { usage: Some(usage), .. }, .. } = &mut self.retriever {
            groups[call.id.0 as usize].cluster.members.iter().for_each(|it| usage[it.control_rule].tested += 1);
        }
        for &Preference { control_rule, rule } in &candidates {
            if Some(control_rule) != aside && self.applies(call, control_rule) {
                let controls = &mut self.retriever.controls;
                controls.usage.iter_mut().for_each(|usage| usage[control_rule].applied += 1);
                preferred.push((Reverse(controls.rules()[control_rule].weight), rule));
            }
        }
        preferred.sort_unstable();
        Ok(())
    }

    #[inline(always)]
    fn applies(&mut self, call: Call, control_rule: usize) -> bool {
        self.unifies_at_a_glance(call, &self.retriever.controls.rules()[control_rule].consequent).unwrap_or_else(|| {
            self.tentatively(|machine| {
                let consequent = &machine.retriever.controls.rules()[control_rule].consequent;
                let (consequent, goal) = (machine.heap.load(consequent.cells()), machine.goal(call));
                machine.unify(goal, consequent)
            })
        })
    }

    #[inline(always)]
    fn unifies_at_a_glance(&self, call: Call, consequent: &Term) -> Option<bool> {
        let Some((_, patterns)) = consequent.callable(consequent.root()).filter(|found| found.0 == call.functor) else {
            return Some(false);
        };
        let mut is_settled = true;
        for (position, (&pattern, &argument)) in patterns.iter().zip(&self.registers.x).enumerate() {
            if pattern.is_immediate() && pattern != argument && !argument.is_variable() {
                return Some(false);
            }
            // A variable that points at its own place occurs here for the first time.
            is_settled &=
                pattern == Cell::new(Tag::Variable, position + 2) || pattern.is_immediate() && pattern == argument;
        }
        is_settled.then_some(true)
    }

    #[inline(always)]
    fn next_rule(&mut self, call: Call, node: Cell, mut plan: Cell) -> Result<EntryId, Error> {
        let arity = call.functor.arity();
        while plan.is(Tag::List) {
            self.retriever.spend(1)?;
            let item = self.heap[plan.index()];
            let (clause, clauses) = (ClauseId(item.index() as u32), &self.database[call.id].clauses);
            plan = self.heap[plan.index() + 1];
            if item == Cell::NIL || !clauses.may_match(clause, &self.heap, &self.registers.x[..arity]) {
                continue;
            }
            let level = self.level();
            if plan != Cell::NIL {
                self.suspend(call, plan, node)?;
            }
            return self.run_rule(call, node, clause, level);
        }
        Ok(self.fail())
    }

    /// A cut in the rule goes back to `level`.
    #[inline(always)]
    fn run_rule(&mut self, call: Call, node: Cell, rule: ClauseId, level: Cell) -> Result<EntryId, Error> {
        if self.retriever.recording != Recording::Off {
            self.record(Node::read(&self.heap, node).goal(), call.id, rule);
        }
        self.enter(node)?;
        self.registers.x[call.functor.arity()] = level;
        self.rule_entry(call.id, rule)
    }

    #[inline]
    fn goal(&mut self, call: Call) -> Cell {
        self.heap.compound(call.functor.name(), &self.registers.x[..call.functor.arity()])
    }
}
