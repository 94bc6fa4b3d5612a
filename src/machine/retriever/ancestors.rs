//! The chain of goals above the running one, which bounds the depth and says which calls are pinned.
//!
//! A node of the chain is `'$node'(Goal, Parent, Depth, Level, Lineage...)`. `Level` counts all the rules above it, and
//! `Depth` only those up to the nearest barrier: a node with no goal, below which calls are pinned. The lowest bit of
//! `Depth` says whether there is such a barrier. Only a goal that is checked for loops has a lineage.

use super::PARENT;
use crate::compile::EntryId;
use crate::error::Error;
use crate::machine::routines::Routine;
use crate::machine::{Arguments, Machine, Outcome};
use crate::term::{Atom, Cell, Functor, Tag, Terms};

/// A place in the chain, or the place above its top.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub cell: Cell,
    fields: &'a [Cell],
}

impl<'a> Node<'a> {
    const FIELDS: usize = 4;
    const TOP: &'static [Cell] = &[Cell::NIL, Cell::NIL, Cell::count(0), Cell::count(0)];

    #[inline]
    pub fn read(heap: &'a [Cell], cell: Cell) -> Node<'a> {
        if !cell.is(Tag::Compound) {
            return Node { cell, fields: Node::TOP };
        }
        Node { cell, fields: &heap[cell.index() + 1..][..Functor::from_cell(heap[cell.index()]).arity()] }
    }

    #[inline]
    pub fn goal(self) -> Cell {
        self.fields[0]
    }

    #[inline]
    pub fn parent(self) -> Cell {
        self.fields[1]
    }

    #[inline]
    pub fn depth(self) -> usize {
        self.fields[2].index() >> 1
    }

    #[inline]
    pub fn is_pinned(self) -> bool {
        self.fields[2].index() & 1 == 1
    }

    #[inline]
    pub fn level(self) -> usize {
        self.fields[3].index()
    }

    #[inline]
    pub fn lineage(self) -> &'a [Cell] {
        &self.fields[Node::FIELDS..]
    }

    /// Its place on the heap.
    pub fn last_field(self) -> usize {
        self.cell.index() + self.fields.len()
    }
}

impl Machine {
    #[inline]
    pub(super) fn parent(&self) -> Node<'_> {
        Node::read(&self.heap, self.heap[PARENT])
    }

    /// A node for `goal`, under the present parent.
    #[inline]
    pub(super) fn node(&mut self, goal: Cell, lineage: Option<[Cell; 6]>) -> Cell {
        let above = self.parent();
        let (parent, depth, level) =
            (above.cell, Cell::count(above.fields[2].index() + 2), Cell::count(above.level() + 1));
        match lineage {
            Some([a, b, c, d, e, f]) => self.heap.compound(Atom::NODE, &[goal, parent, depth, level, a, b, c, d, e, f]),
            None => self.heap.compound(Atom::NODE, &[goal, parent, depth, level]),
        }
    }

    /// Makes `node` the parent of what runs until the next return.
    #[inline]
    pub(super) fn enter(&mut self, node: Cell) -> Result<(), Error> {
        let parent = self.heap[PARENT];
        self.assign(PARENT, node);
        self.push_frame(Routine::Leave, parent)
    }

    fn barrier(&mut self) -> Cell {
        let above = self.parent();
        // One barrier on another would change nothing.
        if above.is_pinned() && above.depth() == 0 {
            return above.cell;
        }
        let fields = [Cell::NIL, Cell::NIL, Cell::count(1), Cell::count(above.level())];
        self.heap.compound(Atom::NODE, &fields)
    }

    pub(in crate::machine) fn pin_until_return(&mut self) -> Result<(), Error> {
        let barrier = self.barrier();
        self.enter(barrier)
    }

    pub(in crate::machine) fn leave(&mut self) -> Result<EntryId, Error> {
        let mut parent = self.pop_frame();
        // A rule's last goal returns straight to the end of the rule above it.
        while self.succeed() == Routine::Leave.entry() {
            parent = self.pop_frame();
        }
        self.assign(PARENT, parent);
        Ok(self.succeed())
    }

    pub(in crate::machine) fn pin(&mut self, &[saved, ..]: &Arguments) -> Outcome {
        let (parent, barrier) = (self.heap[PARENT], self.barrier());
        self.assign(PARENT, barrier);
        Ok(self.unify(saved, parent))
    }

    pub(in crate::machine) fn unpin(&mut self, &[saved, ..]: &Arguments) -> Outcome {
        let is_chain = |(name, fields): (Functor, &[Cell])| name.name() == Atom::NODE && fields.len() >= Node::FIELDS;
        let is_node = saved == Cell::NIL || self.heap.callable(saved).is_some_and(is_chain);
        if is_node {
            self.assign(PARENT, saved);
        }
        Ok(is_node)
    }
}
