//! The record of what has been loaded, which lets a text be loaded again without doubling its clauses.

use super::Text;
use crate::machine::Machine;
use crate::machine::database::{Definition, Origin, Placement, SourceId};
use crate::term::{Atom, Cell, Terms};
use crate::world::Source;

/// The text with this identity, if it has been loaded by itself.
pub fn loaded(machine: &Machine, identity: &str) -> Option<SourceId> {
    find(machine, identity, None).filter(|&source| machine.world.source(source).is_loaded)
}

fn find(machine: &Machine, identity: &str, includer: Option<SourceId>) -> Option<SourceId> {
    let index =
        machine.world.sources.iter().position(|known| known.identity == identity && known.includer == includer)?;
    Some(SourceId(index as u32 + 1))
}

/// Gives the text its number, after removing what an earlier load of it added.
pub(super) fn register(machine: &mut Machine, text: &Text, is_library: bool, includer: Option<SourceId>) -> SourceId {
    let (name, identity) = (text.name.clone(), text.identity.clone());
    let source = Source {
        name,
        identity,
        text: text.text.clone(),
        is_library,
        is_loaded: true,
        is_whole: false,
        includer,
        module: None,
        operators: Vec::new(),
    };
    let Some(id) = find(machine, &text.identity, includer) else {
        machine.world.sources.push(source);
        return SourceId(machine.world.sources.len() as u32);
    };
    if includer.is_none() {
        unload(machine, id);
    }
    *machine.world.source_mut(id) = source;
    id
}

/// Removes the clauses of a text and of those that it includes.
pub fn unload(machine: &mut Machine, source: SourceId) {
    let parts = machine.world.parts_of(source);
    parts.iter().for_each(|&part| machine.world.source_mut(part).is_loaded = false);
    for id in machine.database.ids() {
        let erased = machine.erase_where(id, |clause| parts.contains(&clause.origin.source));
        let predicate = &machine.database[id];
        if erased > 0 && predicate.clauses.count() == 0 && predicate.definition == Definition::Static {
            machine.abolish(id);
        }
    }
}

/// A copy of what a text has added, to go back to if loading it again is interrupted.
pub(super) struct Backup {
    id: SourceId,
    parts: Vec<(SourceId, Source)>,
    cells: Vec<Cell>,
    clauses: Vec<Copied>,
}

struct Copied {
    length: usize,
    /// The modules of its predicate and of its body.
    home: Atom,
    module: Atom,
    origin: Origin,
}

impl Backup {
    pub fn new(machine: &mut Machine, id: SourceId) -> Backup {
        let parts = machine.world.parts_of(id).into_iter().map(|part| (part, machine.world.source(part).clone()));
        let mut backup = Backup { id, parts: parts.collect(), cells: Vec::new(), clauses: Vec::new() };
        for predicate in machine.database.ids().map(|id| &machine.database[id]) {
            for clause in predicate.clauses.alive() {
                let (cells, stored) = (predicate.clauses.cells(clause), &predicate.clauses[clause]);
                if backup.parts.iter().any(|part| part.0 == stored.origin.source) {
                    backup.cells.extend_from_slice(cells);
                    let (length, home) = (cells.len(), predicate.module);
                    backup.clauses.push(Copied { length, home, module: stored.module, origin: stored.origin });
                }
            }
        }
        // The collector of atoms does not look here.
        machine.atoms.keep(&backup.cells);
        backup
    }

    pub fn restore(self, machine: &mut Machine) {
        unload(machine, self.id);
        self.parts.into_iter().for_each(|(part, source)| *machine.world.source_mut(part) = source);
        let mut rest = &self.cells[..];
        for Copied { length, home, module, origin } in self.clauses {
            let (heap, cells) = (&mut machine.heap, rest.split_off(..length).unwrap_or_default());
            let (height, clause) = (heap.len(), heap.load(cells));
            let [head, body] = heap.matching(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()]);
            let head = if module == Atom::SEXP { head } else { heap.compound(Atom::COLON, &[home.into(), head]) };
            let clause = heap.compound(Atom::NECK, &[head, body]);
            let is_back = machine.add_clause(module, clause, Placement::Loaded(origin)).is_ok();
            machine.world.source_mut(self.id).is_whole &= is_back;
            machine.heap.truncate(height);
        }
    }
}
