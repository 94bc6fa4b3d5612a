//! The standard order of terms: variables by age, then numbers by value, strings, atoms and compound terms.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Atom, Atoms, Cell, Revisits, Terms, View};

/// Compares in the standard order. Of two numbers with the same value, the float comes first.
#[inline]
pub fn compare(cells: &[Cell], atoms: &Atoms, left: Cell, right: Cell) -> Ordering {
    compare_in(false, cells, atoms, left, right)
}

/// The same, except that in `iso` every float comes before every integer.
#[inline]
pub fn compare_in(iso: bool, cells: &[Cell], atoms: &Atoms, left: Cell, right: Cell) -> Ordering {
    if let (Some(left), Some(right)) = (left.as_small(), right.as_small()) {
        return left.cmp(&right);
    }
    if let (Some(left), Some(right)) = (left.as_atom(), right.as_atom()) {
        return atoms.name(left).cmp(atoms.name(right));
    }
    compare_by(iso, cells, left, right, |left, right| atoms.name(left).cmp(atoms.name(right)))
}

/// Prolog's `==`.
#[inline]
pub fn identical(cells: &[Cell], left: Cell, right: Cell) -> bool {
    left == right || compare_by(false, cells, left, right, |left, right| left.cmp(&right)).is_eq()
}

fn compare_by(
    iso: bool,
    cells: &[Cell],
    left: Cell,
    right: Cell,
    by_name: impl Fn(Atom, Atom) -> Ordering,
) -> Ordering {
    let mut revisits = Revisits::new(cells);
    let mut pending: SmallVec<[(&[Cell], &[Cell]); 8]> = SmallVec::new();
    let (mut lefts, mut rights) = (std::slice::from_ref(&left), std::slice::from_ref(&right));
    loop {
        let (Some(&left), Some(&right)) = (lefts.split_off_first(), rights.split_off_first()) else {
            let Some(rest) = pending.pop() else { return Ordering::Equal };
            (lefts, rights) = rest;
            continue;
        };
        let (left, right) = (cells.resolve(left), cells.resolve(right));
        if left == right {
            continue;
        }
        if let (Some(left), Some(right)) = (left.as_small(), right.as_small()) {
            return left.cmp(&right);
        }
        let order = match (cells.callable(left), cells.callable(right)) {
            (Some((first, these)), Some((second, those))) if first == second => {
                if !revisits.skip((left, right)) {
                    if !lefts.is_empty() {
                        pending.push((lefts, rights));
                    }
                    (lefts, rights) = (these, those);
                }
                continue;
            }
            // An atom has no arguments, and so comes before any compound term.
            (Some((first, _)), Some((second, _))) => {
                first.arity().cmp(&second.arity()).then_with(|| by_name(first.name(), second.name()))
            }
            _ => compare_others(iso, cells, left, right),
        };
        if order.is_ne() {
            return order;
        }
    }
}

/// Compares two resolved terms that are not both callable.
fn compare_others(iso: bool, cells: &[Cell], left: Cell, right: Cell) -> Ordering {
    match (cells.view(left), cells.view(right)) {
        (View::Variable(left), View::Variable(right)) => left.index().cmp(&right.index()),
        (View::String(left), View::String(right)) => left.cmp(right),
        (View::Float(left), View::Float(right)) => left.total_cmp(&right),
        (this, that) if iso && rank(this) != rank(that) => rank(this).cmp(&rank(that)),
        (this, that) => match (cells.as_number(left), cells.as_number(right)) {
            (Some(left), Some(right)) => left.compare(&right).unwrap_or(Ordering::Equal),
            _ => Ordering::Equal,
        }
        .then(rank(this).cmp(&rank(that))),
    }
}

fn rank(term: View) -> u8 {
    match term {
        View::Variable(_) => 0,
        View::Float(_) => 1,
        View::Integer(_) | View::Big(_) => 2,
        View::String(_) => 3,
        View::Atom(_) => 4,
        View::Compound(..) => 5,
    }
}
