//! Compiles a lambda that is written out in a clause as a predicate of its own.
//!
//! `library(yall)` copies a lambda before each call. A variable that occurs only in lambdas is then always new, which is
//! what a clause does for its own variables. One that is *captured* from the rest of the clause needs no copy if it is
//! ground, and if it is not, the lambda is passed as it stands. The stored clause does not change.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use super::Machine;
use super::database::{Definition, Meta, Origin, Placement};
use crate::compile::{Source, control_operands, is_control};
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms, variables};

const LAMBDA: Functor = Functor::new(Atom::SHIFT_RIGHT, 2);

/// A lambda that is passed to a library.
struct Site {
    /// The cells that hold the goal, and its argument.
    goal: usize,
    argument: usize,
    lambda: Cell,
    free: Cell,
    parameters: Vec<Cell>,
    /// How many arguments it is called with, past those that its parameters take.
    extra: usize,
    /// Where its body runs, and the module of `library(yall)`.
    module: Atom,
    library: Atom,
}

impl Machine {
    pub(super) fn lift_lambdas(&mut self, source: &mut Source) {
        // Tools that watch a run must see the program as it was written.
        if !source.heap.contains(&LAMBDA.cell()) || self.profiler.is_some() || self.tracing.tracer.is_some() {
            return;
        }
        for &(clause, module) in &source.clauses {
            let heap = &mut source.heap;
            let sites = self.lambda_sites(heap, clause, module);
            sites.iter().for_each(|site| heap[site.argument] = site.free);
            let shared: FxHashSet<Cell> = variables(heap, clause).into_iter().collect();
            for site in &sites {
                heap[site.argument] = self.lift(heap, site, &shared).unwrap_or(site.lambda);
            }
        }
    }

    fn lambda_sites(&mut self, heap: &Heap, clause: Cell, module: Atom) -> Vec<Site> {
        let (mut sites, mut pending) = (Vec::new(), Vec::new());
        pending.extend(heap.matching::<2>(clause, Atom::NECK).map(|_| (clause.index() + 2, module)));
        while let Some((goal, module)) = pending.pop() {
            let Some((functor, arguments)) = heap.callable(heap[goal]).filter(|it| it.0 != Functor::LIST) else {
                continue;
            };
            let first = heap.resolve(heap[goal]).index() + 1;
            if is_control(functor) {
                let inner = if functor.name() == Atom::COLON { arguments[0].as_atom() } else { Some(module) };
                pending.extend(control_operands(functor).filter_map(|operand| Some((first + operand, inner?))));
                continue;
            }
            let id = self.resolve(module, functor);
            let callee = &self.database[id];
            // A program's own predicate may look into its argument, and so may one like bagof/3.
            if self.database.is_library(module) || !self.database.is_library(callee.module) {
                continue;
            }
            let only_calls = callee.is_inline || matches!(callee.definition, Definition::Builtin(_));
            for (argument, meta) in (first..).zip(callee.meta.clone()) {
                match meta {
                    Some(Meta::Goal(0)) if only_calls => pending.push((argument, module)),
                    Some(Meta::Goal(count @ 1..)) => {
                        sites.extend(self.site(heap, goal, argument, count.into(), module))
                    }
                    _ => {}
                }
            }
        }
        sites
    }

    /// `None` unless the argument is a lambda of the library's that can be called with `count` arguments.
    fn site(&mut self, heap: &Heap, goal: usize, argument: usize, count: usize, module: Atom) -> Option<Site> {
        let lambda = heap[argument];
        let [head, _] = heap.matching(lambda, LAMBDA.name())?;
        let [free, list] = heap.matching(head, Atom::SLASH).unwrap_or([Cell::NIL, head]);
        let mut items = heap.items(list);
        let parameters: Vec<Cell> = items.by_ref().collect();
        let extra = count.checked_sub(parameters.len()).filter(|_| items.rest() == Cell::NIL)?;
        let id = self.resolve(module, Functor::new(LAMBDA.name(), 2 + count));
        let library = Some(self.database[id].module).filter(|&home| self.database.is_library(home))?;
        Some(Site { goal, argument, lambda, free, parameters, extra, module, library })
    }

    /// What to pass in the lambda's place. If it captures variables, a test of them is put before its goal.
    fn lift(&mut self, heap: &mut Heap, site: &Site, shared: &FxHashSet<Cell>) -> Option<Cell> {
        let free = variables(heap, site.free);
        let mut captured = variables(heap, site.lambda);
        captured.retain(|variable| shared.contains(variable) && !free.contains(variable));
        let held = [&free[..], &captured].concat();
        let extra: Vec<Cell> = (0..site.extra).map(|_| heap.variable()).collect();
        let body = [&heap.arguments(site.lambda)[1..], &extra].concat();
        let body = heap.compound(Atom::CALL, &body);
        let name = self.define_lambda(heap, site, &[&held[..], &site.parameters, &extra].concat(), body)?;
        let closure = heap.compound(name, &held);
        let closure = heap.compound(Atom::COLON, &[site.library.into(), closure]);
        if captured.is_empty() {
            return Some(closure);
        }
        let (chosen, captured) = (heap.variable(), heap.list(captured));
        let [lifted, plain] = [closure, site.lambda].map(|it| heap.compound(Atom::UNIFY, &[chosen, it]));
        let test = heap.compound(self.atoms.intern("ground"), &[captured]);
        let choice = heap.compound(Atom::ARROW, &[test, lifted]);
        let choice = heap.compound(Atom::SEMICOLON, &[choice, plain]);
        let (choice, goal) = (heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), choice]), heap[site.goal]);
        heap[site.goal] = heap.compound(Atom::COMMA, &[choice, goal]);
        Some(chosen)
    }

    /// Names the predicate after its clause, so that compiling the same lambda again defines nothing new.
    fn define_lambda(&mut self, heap: &mut Heap, site: &Site, arguments: &[Cell], body: Cell) -> Option<Atom> {
        let rule = |heap: &mut Heap, name: Atom| {
            let head = heap.compound(name, arguments);
            let body = heap.compound(Atom::COLON, &[site.module.into(), body]);
            let rule = heap.compound(Atom::NECK, &[head, body]);
            Term::new(heap, rule)
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(rule(heap, Atom::CALL));
        let name = self.atoms.intern(&format!("$lambda_{hash:x}"));
        let rule = rule(heap, name);
        if let Some(id) = self.database.find(site.library, Functor::new(name, arguments.len())) {
            let clauses = &self.database[id].clauses;
            let cells = clauses.cells(clauses.alive().next()?);
            return (Term::new(cells, cells[0]) == rule).then_some(name);
        }
        let (height, clause) = (self.heap.len(), self.heap.load(rule.cells()));
        let outcome = self.add_clause(site.library, clause, Placement::Loaded(Origin::default()));
        self.heap.truncate(height);
        outcome.ok().map(|_| name)
    }
}
