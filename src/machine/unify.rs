//! Unification and the trail, for Rust code.

use super::Machine;
use super::registers::TRAIL_ENTRY;
use crate::term::{Cell, Functor, Revisits, Tag, Terms};

/// How many arguments are looked at for two constants that differ.
pub const GLANCED_ARGUMENTS: usize = 7;

/// How many arguments compiled code unifies by itself. It trails each without looking for room.
pub const UNIFIED_ARGUMENTS: usize = 12;

impl Machine {
    /// Unifies without the occurs check, and ends on cyclic terms. A failure leaves no binding behind.
    #[inline(always)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.heap.resolve(left), self.heap.resolve(right));
        match Pair::of(&self.heap, left, right) {
            Pair::Same => true,
            Pair::Different => false,
            Pair::Bind(variable, value) => {
                self.bind(variable, value);
                true
            }
            Pair::Arguments(..) => self.unify_compounds(left, right),
        }
    }

    /// The bindings that would unify two terms, each as a variable and its value. Nothing is bound and nothing wakes.
    pub fn unifier(&mut self, left: Cell, right: Cell) -> Option<Vec<[Cell; 2]>> {
        self.tentatively(|machine| {
            let (mark, features) = (machine.registers.trail_top, std::mem::take(&mut machine.features));
            let unified = machine.unify(left, right);
            machine.features = features;
            let bound =
                machine.trail[mark / 8..machine.registers.trail_top / 8].iter().step_by(2).map(|&place| Cell(place));
            unified.then(|| bound.map(|variable| [variable, machine.heap[variable.index()]]).collect())
        })
    }

    /// Runs `test`, and then undoes its bindings and drops what it built.
    pub fn tentatively<T>(&mut self, test: impl FnOnce(&mut Machine) -> T) -> T {
        let (mark, boundary, length) = (self.registers.trail_top, self.registers.boundary, self.heap.len());
        self.registers.boundary = usize::MAX;
        let result = test(self);
        self.undo_to(mark);
        self.heap.truncate(length);
        self.registers.boundary = boundary;
        result
    }

    /// Every binding is trailed, since nothing else could undo it on failure.
    #[inline]
    pub(crate) fn unify_compounds(&mut self, left: Cell, right: Cell) -> bool {
        let mark = self.registers.trail_top;
        let unified = self.unify_arguments(left, right) && (self.pairs.is_empty() || self.unify_pending());
        if !unified {
            self.pairs.clear();
            self.undo_to(mark);
        }
        unified
    }

    fn unify_pending(&mut self) -> bool {
        let mut revisits = Revisits::new(&self.heap);
        while let Some(pair) = self.pairs.pop() {
            if !revisits.skip(pair) && !self.unify_arguments(pair.0, pair.1) {
                return false;
            }
        }
        true
    }

    /// Unifies two resolved terms that are not variables, and leaves pairs of compound arguments for later.
    #[inline(always)]
    fn unify_arguments(&mut self, left: Cell, right: Cell) -> bool {
        let (this, that, count) = match Pair::of(&self.heap, left, right) {
            Pair::Arguments(this, that, count) => (this, that, count),
            other => return matches!(other, Pair::Same),
        };
        // Most unifications in a search fail. This finds most of those with no binding to undo and no branch to mispredict.
        let pairs = self.heap[this..this + count].iter().zip(&self.heap[that..that + count]).take(GLANCED_ARGUMENTS);
        if pairs
            .fold(false, |clash, (left, right)| clash | left.is_immediate() & right.is_immediate() & (left != right))
        {
            return false;
        }
        if self.features.attributes {
            return (0..count).all(|offset| self.unify_watched(self.heap[this + offset], self.heap[that + offset]));
        }
        self.reserve_trail(count);
        let (heap, mut top) = (&mut self.heap[..], self.registers.trail_top / TRAIL_ENTRY);
        let trail = self.trail.as_chunks_mut().0;
        let unified = (0..count).all(|offset| {
            let (left, right) = (heap.resolve(heap[this + offset]), heap.resolve(heap[that + offset]));
            match Pair::of(heap, left, right) {
                Pair::Same => {}
                Pair::Different => return false,
                Pair::Bind(variable, value) => {
                    (heap[variable.index()], trail[top], top) = (value, [variable.0; 2], top + 1)
                }
                Pair::Arguments(..) => self.pairs.push((left, right)),
            }
            true
        });
        self.registers.trail_top = top * TRAIL_ENTRY;
        unified
    }

    /// One pair of arguments, in a program whose variables may have attributes.
    #[inline(never)]
    fn unify_watched(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.heap.resolve(left), self.heap.resolve(right));
        match Pair::of(&self.heap, left, right) {
            Pair::Same => {}
            Pair::Different => return false,
            Pair::Bind(variable, value) => self.bind_attributed(variable, value),
            Pair::Arguments(..) => self.pairs.push((left, right)),
        }
        true
    }

    /// Binds an unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        if self.features.attributes && self.attributes(variable).is_some() {
            return self.bind_attributed(variable, value);
        }
        self.heap[variable.index()] = value;
        if (variable.0 as usize) < self.registers.boundary {
            self.trail(variable, variable);
        }
    }

    /// Overwrites a cell of the heap until backtracking.
    #[inline]
    pub fn assign(&mut self, index: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap[index], value);
        if 8 * index < self.registers.boundary {
            self.trail(Cell::new(Tag::Variable, index), old);
        }
    }

    #[inline(always)]
    pub(super) fn trail(&mut self, place: Cell, old: Cell) {
        self.reserve_trail(1);
        let top = self.registers.trail_top / 8;
        self.trail[top..top + 2].copy_from_slice(&[place.0, old.0]);
        self.registers.trail_top += TRAIL_ENTRY;
    }

    #[inline]
    pub(super) fn undo_to(&mut self, mark: usize) {
        for &[place, old] in self.trail[mark / 8..self.registers.trail_top / 8].as_chunks().0.iter().rev() {
            self.heap[Cell(place).index()] = Cell(old);
        }
        self.registers.trail_top = mark;
    }
}

/// What unifying two resolved terms comes to at their tops.
enum Pair {
    Same,
    Different,
    Bind(Cell, Cell),
    /// Where the arguments of each start, and how many there are.
    Arguments(usize, usize, usize),
}

impl Pair {
    #[inline(always)]
    fn of(heap: &[Cell], left: Cell, right: Cell) -> Pair {
        let (this, that) = (left.index(), right.index());
        if left == right {
            Pair::Same
        } else if right.is_variable() && (!left.is_variable() || that > this) {
            Pair::Bind(right, left)
        } else if left.is_variable() {
            Pair::Bind(left, right)
        } else if (left.0 ^ right.0) & Cell::TAG_MASK != 0 {
            Pair::Different
        } else if left.is(Tag::Compound) && heap[this] == heap[that] {
            Pair::Arguments(this + 1, that + 1, Functor::from_cell(heap[this]).arity())
        } else if left.is(Tag::List) {
            Pair::Arguments(this, that, 2)
        } else if left.is(Tag::Boxed) && heap.boxed(left) == heap.boxed(right) {
            Pair::Same
        } else {
            Pair::Different
        }
    }
}
