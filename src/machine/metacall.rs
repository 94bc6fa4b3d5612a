//! `call/N`.
//!
//! A goal with control constructs is not interpreted. Its *shape*, which is the goal with a parameter for each argument
//! of each subgoal, is compiled like any clause and remembered, so the next goal of that shape costs one lookup.

use smallvec::SmallVec;

use super::database::{Definition, Predicate};
use super::{Arguments, Machine, Outcome};
use crate::compile::{EntryId, MAX_ARITY, Source, control_operands, is_control};
use crate::error::Error;
use crate::term::{Atom, Cell, Functor, Heap, Terms, has_few_repeats, is_acyclic};

/// Past this many nodes, what is left of a conjunction is called separately if it can be.
const SHAPE_NODES: usize = 256;

/// The most shapes that are remembered.
const SHAPES: usize = 4096;

/// Stands for a goal that is not known until it runs.
const UNKNOWN: Cell = Cell(0);

impl Machine {
    /// Calls the goal in the first register, with the `extra` registers after it as further arguments.
    pub fn call(&mut self, extra: usize) -> Result<EntryId, Error> {
        self.call_with(Atom::USER, self.registers.x[0], extra)
    }

    pub(super) fn call_in(&mut self, module: Atom, goal: Cell) -> Result<EntryId, Error> {
        self.call_with(module, goal, 0)
    }

    fn call_with(&mut self, module: Atom, goal: Cell, extra: usize) -> Result<EntryId, Error> {
        let (module, goal) = self.strip_module(module, goal);
        let (own, _) = self.heap.callable(goal).ok_or_else(|| Error::expected("callable", goal))?;
        if own.arity() + extra > MAX_ARITY {
            return Err(Error::representation("max_arity"));
        }
        let functor = Functor::new(own.name(), own.arity() + extra);
        let predicate = (!is_control(functor)).then(|| self.resolve(module, functor));
        if extra > 0 && own.arity() != 1 {
            self.registers.x.copy_within(1..=extra, own.arity());
        }
        self.pass_arguments(goal);
        let registers = &mut self.registers.x;
        let Some(predicate) = predicate else {
            let goal =
                if extra == 0 { goal } else { self.heap.compound(functor.name(), &registers[..functor.arity()]) };
            return self.call_control(module, goal);
        };
        let Predicate { ref meta, definition, entry, .. } = self.database[predicate];
        if module != Atom::USER || !matches!(definition, Definition::Builtin(_)) {
            for (register, _) in registers.iter_mut().zip(meta).filter(|(_, meta)| meta.is_some()) {
                *register = qualified(&mut self.heap, module.into(), *register);
            }
        }
        Ok(entry)
    }

    pub(super) fn qualify(&mut self, &[module, goal, result, ..]: &Arguments) -> Outcome {
        let goal = qualified(&mut self.heap, module, goal);
        Ok(self.unify(result, goal))
    }

    /// Puts a term's arguments in the first registers, and returns how many there are.
    #[inline]
    pub fn pass_arguments(&mut self, term: Cell) -> usize {
        let pairs = self.registers.x.iter_mut().zip(self.heap.arguments(term));
        pairs.map(|(register, &argument)| *register = argument).count()
    }

    /// Splits `Module:Term`. The innermost module wins, and without one it is `module`.
    #[inline]
    pub fn strip_module(&self, mut module: Atom, term: Cell) -> (Atom, Cell) {
        let mut term = self.heap.resolve(term);
        for _ in 0..self.heap.len() {
            let Some([name, inner]) = self.heap.matching(term, Atom::COLON) else { break };
            let Some(name) = self.heap.resolve(name).as_atom() else { break };
            (module, term) = (name, self.heap.resolve(inner));
        }
        (module, term)
    }

    fn call_control(&mut self, module: Atom, goal: Cell) -> Result<EntryId, Error> {
        if let Some([module, _]) = self.heap.matching(goal, Atom::COLON) {
            return Err(Error::expected("module", self.heap.resolve(module)));
        }
        let mut shape: SmallVec<[Cell; 32]> = [module.into()].into_iter().collect();
        let mut arity = 0;
        let mut pending: SmallVec<[Cell; 16]> = [goal].into_iter().collect();
        while let Some(part) = pending.pop() {
            let part = self.heap.resolve(part);
            let (node, passed) = match self.heap.callable(part) {
                None if !part.is_variable() => return Err(Error::wrong_type("callable", goal)),
                Some((functor, _)) if shape.len() > SHAPE_NODES && self.is_separable(functor, part)? => {
                    (UNKNOWN, std::slice::from_ref(&part))
                }
                Some((functor, &[name, inner])) if functor.name() == Atom::COLON => match self.heap.resolve(name) {
                    name if name.as_atom().is_some() => {
                        pending.push(inner);
                        (name, &[][..])
                    }
                    _ => (UNKNOWN, std::slice::from_ref(&part)),
                },
                Some((functor, arguments)) if is_control(functor) => {
                    pending.extend(arguments.iter().rev().copied());
                    (functor.cell(), &[][..])
                }
                Some((functor, arguments)) => (functor.cell(), arguments),
                None => (UNKNOWN, std::slice::from_ref(&part)),
            };
            if arity + passed.len() > MAX_ARITY || shape.len() > 4 * MAX_ARITY {
                return Err(Error::resource("goal_size"));
            }
            self.registers.x[arity..arity + passed.len()].copy_from_slice(passed);
            arity += passed.len();
            shape.push(node);
        }
        match self.links.shapes.get(&shape[..]) {
            Some(&entry) => Ok(entry),
            None => self.compile_shape(module, &shape, arity),
        }
    }

    /// Whether `goal` is a conjunction that means the same under `call/1`, because it has no cut.
    fn is_separable(&self, functor: Functor, goal: Cell) -> Result<bool, Error> {
        if functor != Functor::new(Atom::COMMA, 2) {
            return Ok(false);
        }
        let mut pending = vec![goal];
        for visited in 0.. {
            let Some(part) = pending.pop() else { break };
            if visited == self.heap.len() && !has_few_repeats(&self.heap, goal) {
                let is_cyclic = !is_acyclic(&self.heap, goal);
                return Err(if is_cyclic {
                    Error::wrong_type("acyclic_term", goal)
                } else {
                    Error::resource("goal_size")
                });
            }
            match self.heap.callable(part) {
                Some((functor, _)) if functor == Functor::new(Atom::CUT, 0) => return Ok(false),
                Some((functor, arguments)) => pending.extend(&arguments[control_operands(functor)]),
                None => {}
            }
        }
        Ok(true)
    }

    fn compile_shape(&mut self, module: Atom, shape: &[Cell], arity: usize) -> Result<EntryId, Error> {
        let mut heap = Heap::default();
        let parameters: Vec<Cell> = (0..arity).map(|_| heap.variable()).collect();
        let (mut unused, mut goals) = (&parameters[..], Vec::new());
        // The shape is in preorder, so from its end each node finds its operands already built.
        for &node in shape[1..].iter().rev() {
            let mut operands = |count: usize| goals.drain(goals.len() - count..).rev().collect::<Vec<Cell>>();
            let mut passed = |count: usize| unused.split_off(unused.len() - count..).unwrap_or_default();
            let functor = Functor::from_cell(node);
            let goal = match node {
                UNKNOWN => passed(1)[0],
                _ if node.as_atom().is_some() => heap.compound(Atom::COLON, &[node, operands(1)[0]]),
                _ if is_control(functor) => heap.compound(functor.name(), &operands(functor.arity())),
                _ => heap.compound(functor.name(), passed(functor.arity())),
            };
            goals.push(goal);
        }
        let head = heap.compound(Atom::CALL, &parameters);
        let clause = heap.compound(Atom::NECK, &[head, goals[0]]);
        self.room.registers = self.room.registers.max(arity);
        let entry = self.compile(Source { heap, arity, clauses: vec![(clause, module)] }, false, false)?;
        if self.links.shapes.len() == SHAPES {
            self.forget_shapes();
        }
        self.links.shapes.insert(shape.into(), entry);
        Ok(entry)
    }

    pub(super) fn forget_shapes(&mut self) {
        self.links.shapes.drain().for_each(|(_, entry)| self.entries.retire(entry));
        self.note_retired_code();
    }
}

fn qualified(heap: &mut Heap, module: Cell, goal: Cell) -> Cell {
    if heap.matching::<2>(goal, Atom::COLON).is_some() { goal } else { heap.compound(Atom::COLON, &[module, goal]) }
}
