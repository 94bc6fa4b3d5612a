//! Collecting the atoms that a long query makes and drops.
//!
//! Rust code outside the machine may hold any atom that it has seen, so only those made since the running query was
//! last resumed can go, unless it is the outermost and its caller says that it holds none. The search for them follows a
//! collection of the heap, and is conservative: any word that looks like an atom keeps it.

use fixedbitset::FixedBitSet;

use super::Machine;
use crate::term::{Atom, Cell};

/// The fewest new atoms that are worth a collection. With so few, the table stays in the processor's cache.
pub const ATOM_BATCH: usize = 1 << 13;

impl Machine {
    /// Returns how many new atoms there may be before the next collection. Only the first `live` registers are in use.
    pub(super) fn collect_atoms(&mut self, live: usize) -> usize {
        let (mut used, mut work) = (FixedBitSet::with_capacity(self.atoms.count()), self.atoms.count());
        let mut scan = |cells: &[Cell]| {
            work += cells.len() + 4;
            let names = cells.iter().filter_map(|cell| cell.name()).map(Atom::index);
            names.filter(|&index| index < self.atoms.count()).for_each(|index| used.insert(index));
        };
        scan(&self.heap);
        scan(&self.registers.x[..live]);
        scan(bytemuck::cast_slice(&self.stack[..self.stack_top() / 8]));
        scan(bytemuck::cast_slice(&self.trail[..self.registers.trail_top / 8]));
        scan(self.bags.cells());
        self.tables.each_term(&mut scan);
        self.globals.each_term(&mut scan);
        self.entries.codes().for_each(|code| scan(&code.names));
        for id in self.database.ids() {
            let predicate = &self.database[id];
            scan(&[predicate.module.into(), predicate.functor.cell()]);
            scan(predicate.clauses.all_cells());
        }
        let operators = self.dialect.operators.iter().map(|(name, _)| name);
        operators.chain(self.database.modules.keys().copied()).for_each(|name| scan(&[name.into()]));
        self.world.sources.iter().filter_map(|source| source.module).for_each(|module| scan(&[module.into()]));
        self.database.modules.values().flat_map(|module| &module.exports).for_each(|export| scan(&[export.cell()]));
        self.atoms.sweep(self.horizon.young_atoms, |atom| used.contains(atom.index()));
        2 * self.atoms.young() + ATOM_BATCH + work / 4
    }
}
