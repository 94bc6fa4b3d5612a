//! Rules of the form `Head, Guard => Body`.
//!
//! The head matches without binding the call, and then the rule commits. A call that no rule matches is an error, which
//! a last clause raises. Each new rule moves that clause behind itself.

use crate::error::Error;
use crate::machine::Machine;
use crate::machine::database::{Placement, PredicateId};
use crate::term::{Atom, Cell, Functor, Heap, Terms, is_acyclic};

/// Adds a rule as [`Machine::add_clause`] adds a clause.
pub fn add_rule(machine: &mut Machine, module: Atom, rule: Cell, placement: Placement) -> Result<PredicateId, Error> {
    let parts = machine.heap.matching(rule, Atom::COMMITTED_NECK).filter(|_| is_acyclic(&machine.heap, rule));
    let [head, body] = parts.ok_or_else(|| Error::wrong_type("acyclic_term", rule))?;
    let (head, guard) =
        machine.heap.matching(head, Atom::COMMA).map_or((head, None), |[head, guard]| (head, Some(guard)));
    let ((home, head), refusal) = (machine.strip_module(module, head), machine.atoms.intern("$no_matching_rule"));
    let heap = &mut machine.heap;
    let (functor, _) = heap.callable(head).ok_or_else(|| Error::expected("callable", head))?;
    let (call, tests) = matching(heap, functor, head);
    let goals = tests.into_iter().chain(guard).chain([Atom::CUT.into()]);
    let bodies =
        [goals.rfold(body, |rest, goal| heap.compound(Atom::COMMA, &[goal, rest])), heap.compound(refusal, &[call])];
    let call = heap.compound(Atom::COLON, &[home.into(), call]);
    let [own, last] = bodies.map(|body| heap.compound(Atom::NECK, &[call, body]));
    let id = machine.add_clause(module, own, placement)?;
    let clauses = &machine.database[id].clauses;
    let before = clauses.stored().rev().filter(|&clause| !clauses[clause].is_erased()).nth(1);
    let stale = before.filter(|&clause| {
        let cells = clauses.cells(clause);
        cells.matching(cells[0], Atom::NECK).is_some_and(|[_, body]| cells.matching::<1>(body, refusal).is_some())
    });
    if let Some(stale) = stale {
        machine.erase(id, stale);
        machine.tidy(id);
    }
    machine.add_clause(module, last, if placement == Placement::First { Placement::Last } else { placement })
}

/// A head of distinct variables, and the goals that hold if it is an instance of `head`. They bind none of its variables.
fn matching(heap: &mut Heap, functor: Functor, head: Cell) -> (Cell, Vec<Cell>) {
    let (mut seen, mut pending, mut goals) = (rustc_hash::FxHashSet::default(), Vec::new(), Vec::new());
    // The top of a pattern, with a variable for each argument. Those that need a test wait beside their patterns.
    let mut top = |heap: &mut Heap, functor: Functor, pattern: Cell, pending: &mut Vec<[Cell; 2]>| {
        let mut arguments: Vec<Cell> = heap.arguments(pattern).iter().map(|&argument| heap.resolve(argument)).collect();
        let waiting = pending.len();
        for argument in arguments.iter_mut().filter(|argument| !argument.is_variable() || !seen.insert(**argument)) {
            let given = heap.variable();
            pending.push([given, std::mem::replace(argument, given)]);
        }
        pending[waiting..].reverse();
        heap.compound(functor.name(), &arguments)
    };
    let call = top(heap, functor, head, &mut pending);
    while let Some([given, pattern]) = pending.pop() {
        match heap.callable(pattern) {
            Some((functor, [_, ..])) => {
                let shape = top(heap, functor, pattern, &mut pending);
                goals.extend([heap.compound(Atom::NONVAR, &[given]), heap.compound(Atom::UNIFY, &[given, shape])]);
            }
            _ => goals.push(heap.compound(Atom::IDENTICAL, &[given, pattern])),
        }
    }
    (call, goals)
}
