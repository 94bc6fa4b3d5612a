//! Evaluates arithmetic on numbers of any kind and size.
//!
//! Compiled code has fast paths for small integers and floats, and comes here for the rest. Both must agree.

mod floats;
mod functions;
mod integers;
mod lengthy;
mod limbs;

use std::cmp::Ordering;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use smallvec::{SmallVec, smallvec};

use crate::error::Error;
use crate::term::{Atom, Cell, Functor, Heap, Number, Tag, Terms, View};
use crate::world::Clock;
use functions::{binary, unary};
use lengthy::Watch;

/// The settings and state that evaluation depends on.
#[derive(Clone)]
pub struct Arithmetic {
    /// Whether `/` and `**` always give floats, and rounding functions insist on them.
    pub iso: bool,
    /// An integer that would need more bits is refused before it is computed.
    pub max_bits: usize,
    pub random: ChaCha8Rng,
    clock: Clock,
    watch: Watch,
}

enum Task {
    Evaluate(Cell),
    Apply(Functor),
}

impl Arithmetic {
    pub fn new(
        iso: bool,
        max_bits: usize,
        seed: u64,
        is_interrupted: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let (random, watch) = (ChaCha8Rng::seed_from_u64(seed), Watch(Arc::new(is_interrupted)));
        Arithmetic { iso, max_bits, random, clock: Clock::default(), watch }
    }

    #[inline]
    pub fn evaluate(&mut self, cells: &[Cell], expression: Cell) -> Result<Number, Error> {
        if let Some(value) = expression.as_small() {
            return Ok(Number::Integer(value));
        }
        cells.as_number(expression).map_or_else(|| self.evaluate_term(cells, expression), Ok)
    }

    /// The value of a function of one expression or two, as a term. If it takes one, `right` is passed over.
    pub fn compute(&mut self, heap: &mut Heap, function: Functor, left: Cell, right: Cell) -> Result<Cell, Error> {
        let (left, right) = (heap.resolve(left), heap.resolve(right));
        if function.arity() == 2
            && (left.is(Tag::Boxed) || right.is(Tag::Boxed))
            && let Some(result) = limbs::compute(heap, function.name(), left, right, self.max_bits)
        {
            return Ok(result);
        }
        let mut arguments = [Number::Integer(0), Number::Integer(0)];
        let arguments = &mut arguments[..function.arity().min(2)];
        for (argument, term) in arguments.iter_mut().zip([left, right]) {
            match heap.view(term) {
                View::Integer(value) => *argument = Number::Integer(value),
                View::Float(value) => *argument = Number::Float(value),
                _ => *argument = self.evaluate(heap, term)?,
            }
        }
        match self.apply(function, arguments) {
            Ok(ref result) => Ok(heap.number(result)),
            Err(error) => Err(error),
        }
    }

    /// Compares the values of two expressions. `None` if either is not a number.
    pub fn compare(&mut self, cells: &[Cell], left: Cell, right: Cell) -> Result<Option<Ordering>, Error> {
        match limbs::compare(cells, cells.resolve(left), cells.resolve(right)) {
            None => Ok(self.evaluate(cells, left)?.compare(&self.evaluate(cells, right)?)),
            order => Ok(order),
        }
    }

    fn evaluate_term(&mut self, cells: &[Cell], expression: Cell) -> Result<Number, Error> {
        let mut tasks: SmallVec<[Task; 16]> = smallvec![Task::Evaluate(expression)];
        let mut values: SmallVec<[Number; 8]> = SmallVec::new();
        for step in 1usize.. {
            let Some(task) = tasks.pop() else { break };
            // An expression that shares its parts may be far larger than its heap.
            if step.is_multiple_of(1 << 16) {
                self.watch.check()?;
            }
            let value = match task {
                Task::Apply(function) => {
                    let first = values.len() - function.arity();
                    // A number is wide, and moving a whole one just after it is written stalls the processor.
                    match self.apply(function, &values[first..]) {
                        Ok(Number::Integer(value)) => values[first] = Number::Integer(value),
                        Ok(Number::Float(value)) => values[first] = Number::Float(value),
                        other => values[first] = other?,
                    }
                    values.truncate(first + 1);
                    continue;
                }
                Task::Evaluate(term) => match cells.view(term) {
                    View::Integer(value) => {
                        values.push(Number::Integer(value));
                        continue;
                    }
                    View::Float(value) => Number::Float(value),
                    View::Big(value) => value.value().into(),
                    View::Variable(_) => return Err(Error::instantiation()),
                    View::Atom(name) => self.apply(Functor::new(name, 0), &[])?,
                    View::String(text) if text.chars().count() == 1 => {
                        Number::Integer(text.chars().map(|c| c as i64).sum())
                    }
                    View::String(_) => return Err(Error::wrong_type("evaluable", term)),
                    // A tree has fewer nodes than its heap has cells.
                    View::Compound(..) if tasks.len() > cells.len() => {
                        return Err(Error::wrong_type("acyclic_term", term));
                    }
                    View::Compound(Functor::LIST, &[item, rest])
                        if cells.resolve(rest) == Cell::NIL && item != term =>
                    {
                        tasks.extend([Task::Apply(Functor::new(Atom::PLUS, 1)), Task::Evaluate(item)]);
                        continue;
                    }
                    View::Compound(function, arguments) => {
                        self.check_evaluable(function)?;
                        tasks.push(Task::Apply(function));
                        arguments.iter().rev().for_each(|&argument| tasks.push(Task::Evaluate(argument)));
                        continue;
                    }
                },
            };
            values.push(value);
        }
        values.pop().ok_or_else(Error::instantiation)
    }

    /// An unknown function is reported ahead of anything wrong with its arguments.
    pub fn check_evaluable(&self, function: Functor) -> Result<(), Error> {
        let known = match function.arity() {
            1 => unary(function.name()).is_some(),
            2 => binary(function.name()).is_some(),
            3 => function.name() == Atom::POWM,
            _ => false,
        };
        if known { Ok(()) } else { Err(Error::wrong_type("evaluable", function)) }
    }

    #[inline]
    fn apply(&mut self, function: Functor, arguments: &[Number]) -> Result<Number, Error> {
        let (name, unknown) = (function.name(), || Error::wrong_type("evaluable", function));
        match arguments {
            [] => self.constant(name).ok_or_else(unknown),
            [only] => unary(name).ok_or_else(unknown)?(self, only),
            [left, right] => binary(name).ok_or_else(unknown)?(self, left, right),
            [base, exponent, modulus] if name == Atom::POWM => integers::modular_power(self, base, exponent, modulus),
            _ => Err(unknown()),
        }
    }

    fn constant(&mut self, name: Atom) -> Option<Number> {
        Some(Number::Float(match name {
            Atom::MAX_INTEGER => return Some(Number::Integer(i64::MAX)),
            Atom::MIN_INTEGER => return Some(Number::Integer(i64::MIN)),
            Atom::MAX_TAGGED_INTEGER => return Some(Number::Integer(Cell::MAX_INTEGER)),
            Atom::MIN_TAGGED_INTEGER => return Some(Number::Integer(Cell::MIN_INTEGER)),
            Atom::REALTIME => return Some(Number::Integer(self.clock.since_epoch().as_secs() as i64)),
            Atom::CPUTIME => self.clock.processor_time().as_secs_f64(),
            Atom::PI => std::f64::consts::PI,
            Atom::E => std::f64::consts::E,
            Atom::INF | Atom::INFINITE => f64::INFINITY,
            Atom::NAN => f64::NAN,
            Atom::EPSILON => f64::EPSILON,
            Atom::RANDOM_FLOAT => self.random.random(),
            _ => return None,
        }))
    }
}

type Outcome = Result<Number, Error>;
