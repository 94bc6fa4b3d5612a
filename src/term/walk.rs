//! Questions about a whole term, answered without recursion.

use std::hash::Hash;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::{Cell, Terms};

/// Lets a walk end on cyclic and heavily shared terms, at no cost to ordinary ones.
///
/// A tree has fewer nodes than its heap has cells, so nothing is remembered until a walk has taken that many steps.
pub struct Revisits<K> {
    free_steps: usize,
    seen: FxHashSet<K>,
}

impl<K: Hash + Eq> Revisits<K> {
    #[inline]
    pub fn new(cells: &[Cell]) -> Self {
        Revisits { free_steps: cells.len(), seen: FxHashSet::default() }
    }

    /// Whether the walk is known to have entered `node` before, and may skip it.
    #[inline]
    pub fn skip(&mut self, node: K) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return false;
        }
        !self.seen.insert(node)
    }
}

/// The distinct variables of a term, depth first and left to right.
pub fn variables(cells: &[Cell], term: Cell) -> Vec<Cell> {
    // Most terms have so few that a search is quicker than a table.
    const FEW: usize = 16;
    let (mut found, mut rest) = (Vec::new(), FxHashSet::default());
    let _ = each_variable(cells, term, |variable| {
        if !found.iter().take(FEW).any(|&known| known == variable) && (found.len() < FEW || rest.insert(variable)) {
            found.push(variable);
        }
        ControlFlow::Continue(())
    });
    found
}

pub fn is_ground(cells: &[Cell], term: Cell) -> bool {
    first_variable(cells, term).is_none()
}

pub fn first_variable(cells: &[Cell], term: Cell) -> Option<Cell> {
    each_variable(cells, term, ControlFlow::Break).break_value()
}

fn each_variable(cells: &[Cell], term: Cell, mut visit: impl FnMut(Cell) -> ControlFlow<Cell>) -> ControlFlow<Cell> {
    let mut revisits = Revisits::new(cells);
    let mut pending: SmallVec<[Cell; 32]> = smallvec![term];
    while let Some(term) = pending.pop() {
        let term = cells.resolve(term);
        if term.is_variable() {
            visit(term)?;
        } else if term.is_compound() && !revisits.skip(term) {
            pending.extend(cells.arguments(term).iter().rev().copied().filter(|argument| argument.is_pointer()));
        }
    }
    ControlFlow::Continue(())
}

pub fn is_acyclic(cells: &[Cell], term: Cell) -> bool {
    // Brent's test along each path: a cycle brings it back to its node at the last depth that was a power of two.
    let (mut landmarks, mut steps) = ([Cell::NIL; 40], cells.len());
    let mut pending: SmallVec<[(Cell, usize); 16]> = SmallVec::new();
    let (mut node, mut depth) = (cells.resolve(term), 1_usize);
    while let arguments = cells.arguments(node)
        && let Some(left) = steps.checked_sub(arguments.len())
    {
        steps = left;
        let landmark = &mut landmarks[depth.ilog2() as usize];
        if depth.is_power_of_two() {
            *landmark = node;
        } else if *landmark == node {
            return false;
        }
        for argument in arguments.iter().rev().map(|&argument| cells.resolve(argument)) {
            if argument.is_compound() {
                pending.push((argument, depth + 1));
            }
        }
        let Some(next) = pending.pop() else { return true };
        (node, depth) = next;
    }
    // A walk that is longer than the heap has met shared parts, and may meet them without end.
    let mut finished: FxHashMap<Cell, bool> = FxHashMap::default();
    let mut pending = vec![(cells.resolve(term), false)];
    while let Some((term, leaving)) = pending.pop() {
        match finished.insert(term, true) {
            Some(false) if !leaving => return false,
            Some(_) => {}
            None => {
                finished.insert(term, false);
                pending.push((term, true));
                let arguments = cells.arguments(term).iter().map(|&argument| cells.resolve(argument));
                pending.extend(arguments.filter(|argument| argument.is_compound()).map(|argument| (argument, false)));
            }
        }
    }
    true
}

/// Whether a walk that takes a term for a tree ends soon. One that shares its halves, level after level, would not.
pub fn has_few_repeats(cells: &[Cell], term: Cell) -> bool {
    const REPEATS: usize = 1 << 20;
    let (mut pending, mut steps): (SmallVec<[Cell; 32]>, _) = (smallvec![term], 0);
    while let Some(term) = pending.pop().filter(|_| steps <= cells.len() + REPEATS) {
        steps += cells.arguments(term).len();
        pending.extend(cells.arguments(term).iter().copied().filter(|argument| argument.is_pointer()));
    }
    steps <= cells.len() + REPEATS
}
