//! An answer taken off the machine, with the constraints that still hold on its variables.

use super::Engine;
use crate::diagnostic::Diagnostic;
use crate::load::{explain_within, subterms};
use crate::machine::database::Definition;
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms, copy_into, is_ground};

/// A private copy of an answer. Its cells point into `heap`.
#[derive(Default)]
pub struct Solution {
    pub heap: Heap,
    /// The resolved value of each named variable, beside its name.
    pub bindings: Vec<(Cell, Atom)>,
    /// Goals that are waiting on its variables, such as those of `dif/2`.
    pub residuals: Vec<Cell>,
}

impl Engine {
    /// The latest answer of the open query.
    pub fn solution(&mut self) -> Solution {
        let Some(open) = &self.open else { return Solution::default() };
        let (variables, names) = (open.variables, open.names.clone());
        let constrained = self.with_residuals(variables);
        let mut heap = Heap::default();
        let (values, residuals) = match constrained {
            Some(copy) => {
                let call = heap.load(copy.cells());
                (heap.arguments(call)[1], heap.items(heap.arguments(call)[2]).collect())
            }
            None => {
                copy_into(&self.machine.heap, variables, &mut heap.cells);
                (heap[0], Vec::new())
            }
        };
        Solution { bindings: heap.items(values).zip(names).collect(), residuals, heap }
    }

    /// `copy_term(Term, Copy, Goals)` once it has run, if `term` has a variable with attributes.
    fn with_residuals(&mut self, term: Cell) -> Option<Term> {
        let machine = &mut self.machine;
        if is_ground(&machine.heap, term)
            || !crate::term::variables(&machine.heap, term).iter().any(|&it| machine.attributes(it).is_some())
        {
            return None;
        }
        let (height, functor) = (machine.heap.len(), Functor::new(machine.atoms.intern("copy_term"), 3));
        let (copy, goals) = (machine.heap.variable(), machine.heap.variable());
        let call = machine.heap.compound(functor.name(), &[term, copy, goals]);
        let qualified = machine.heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), call]);
        let mut query = machine.open(qualified).ok()?;
        let done = matches!(machine.next_answer(&mut query), Ok(true)).then(|| Term::new(&machine.heap, call));
        machine.close(query);
        machine.heap.truncate(height);
        done
    }

    /// The open query's predicate, if it is one goal and nothing defines it.
    pub fn undefined_goal(&self) -> Option<Functor> {
        let (module, goal) = self.machine.strip_module(Atom::USER, self.open.as_ref()?.goal);
        let id = self.machine.database.find(module, self.machine.heap.callable(goal)?.0)?;
        let predicate = &self.machine.database[id];
        let is_defined = predicate.definition != Definition::None
            || self.machine.database.visible(Atom::USER, predicate.functor).is_some();
        (!is_defined).then_some(predicate.functor)
    }

    /// The ball that ended the open query, as a sentence with its place.
    pub fn explain(&self, ball: &Term) -> Diagnostic {
        let goal = self.open.as_ref().map_or(Cell::NIL, |open| open.goal);
        explain_within(&self.machine, ball, |functor| {
            subterms(&self.machine.heap, goal).any(|found| found.0 == functor)
        })
    }
}
