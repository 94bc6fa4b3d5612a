//! What the writers call a term's variables, and the places where a cyclic term meets itself.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Atom, Atoms, Cell, Revisits, Terms, is_acyclic, variables};

/// Names for the variables of one term, and for enough of its compound terms to break every cycle.
pub struct Names<'a> {
    names: FxHashMap<Cell, Cow<'a, str>>,
    /// The compound terms that have a name. A writer must define each one after the term.
    pub cycles: Vec<Cell>,
}

impl<'a> Names<'a> {
    /// Of two names that are given for one variable, the first wins.
    pub fn new(cells: &[Cell], term: Cell, atoms: &'a Atoms, given: &[(Cell, Atom)]) -> Names<'a> {
        let given = given.iter().rev().map(|&(variable, name)| (cells.resolve(variable), Cow::from(atoms.name(name))));
        let mut names: FxHashMap<_, _> = given.filter(|(variable, _)| variable.is_variable()).collect();
        let cycles = cycle_entries(cells, term);
        names.extend(cycles.iter().zip(1..).map(|(&entry, number)| (entry, format!("_S{number}").into())));
        Names { names, cycles }
    }

    /// Calls the variables that have no name `A`, `B` and so on, or `_` if they occur once.
    pub fn name_the_rest(&mut self, cells: &[Cell], term: Cell) {
        let all = variables(cells, term);
        if all.iter().all(|variable| self.names.contains_key(variable)) {
            return;
        }
        let taken: FxHashSet<_> = self.names.values().cloned().collect();
        let mut letters = (0..).map(letter_name).filter(|name| !taken.contains(name.as_str()));
        let repeated = self.repeated_variables(cells, term);
        for variable in all {
            let name = || repeated.contains(&variable).then(|| letters.next()).flatten().map_or("_".into(), Cow::from);
            self.names.entry(variable).or_insert_with(name);
        }
    }

    fn repeated_variables(&self, cells: &[Cell], term: Cell) -> FxHashSet<Cell> {
        let (mut seen, mut repeated) = (FxHashSet::default(), FxHashSet::default());
        // A shared part is entered twice at most, which is enough to see that its variables are repeated.
        let (mut pending, mut revisits) = (vec![term], Revisits::new(cells));
        let mut is_spent = |term: Cell| revisits.skip((term, 1)) && revisits.skip((term, 2));
        pending.extend(self.cycles.iter().flat_map(|&entry| cells.arguments(entry)));
        while let Some(term) = pending.pop() {
            let term = cells.resolve(term);
            if term.is_variable() && !seen.insert(term) {
                repeated.insert(term);
            } else if term.is_compound() && !self.is_cycle(term) && !is_spent(term) {
                pending.extend(cells.arguments(term));
            }
        }
        repeated
    }

    /// Whether this resolved term is written by name, to break a cycle.
    #[inline]
    pub fn is_cycle(&self, term: Cell) -> bool {
        !self.cycles.is_empty() && term.is_compound() && self.names.contains_key(&term)
    }

    pub fn write(&self, out: &mut String, term: Cell) {
        match self.names.get(&term) {
            Some(name) => out.push_str(name),
            None => out.extend(["_", itoa::Buffer::new().format(term.index())]),
        }
    }
}

/// `A` to `Z`, then `A1` and so on, as `numbervars/3` counts.
pub fn letter_name(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

/// The targets of the back edges of a depth-first walk. Every cycle passes through one.
fn cycle_entries(cells: &[Cell], term: Cell) -> Vec<Cell> {
    let mut entries = Vec::new();
    if is_acyclic(cells, term) {
        return entries;
    }
    let (mut seen, mut unnamed_ancestors) = (FxHashSet::default(), FxHashSet::default());
    let mut pending = vec![(cells.resolve(term), false)];
    while let Some((term, is_leaving)) = pending.pop() {
        if seen.insert(term) {
            unnamed_ancestors.insert(term);
            pending.push((term, true));
            let arguments = cells.arguments(term).iter().rev().map(|&argument| cells.resolve(argument));
            pending.extend(arguments.filter(|argument| argument.is_compound()).map(|argument| (argument, false)));
        } else if unnamed_ancestors.remove(&term) && !is_leaving {
            entries.push(term);
        }
    }
    entries
}
