//! Reading attributes and the heuristic. Only unsolved states with the player to move need attributes: a solved state
//! is always a target and a failed one never is.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::crew::BATCH;
use super::{Attributes, Graph, Kind, Space, StateId};
use crate::gabriel::{Domain, Error, Fault, Phase, Reading};

/// The most values that wait to be put in their columns.
const MOST_ENTRIES: usize = 1 << 20;

/// The attributes of some states, a row each, as one worker read them.
#[derive(Default)]
struct Rows {
    entries: Vec<Option<Entry>>,
    atoms: IndexSet<String, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Integer(i64),
    Atom(usize),
}

/// Why a state's attributes do not fill a row.
enum Misfit {
    Fault(Fault),
    /// It has an attribute that the first state lacks.
    Extra(String),
}

impl Space {
    /// Reads the attributes of every explored state that has none yet.
    pub fn describe(&mut self) -> Result<(), Error> {
        if !self.is_described {
            self.describe_the_rest()?;
            // Only a listed space is sure to gain no more states.
            self.is_described = self.graph.is_listed();
        }
        Ok(())
    }

    fn describe_the_rest(&mut self) -> Result<(), Error> {
        self.described.grow(self.graph.state_count());
        let wanted = |id: &StateId| match self.graph.kind(*id) {
            Kind::Player => true,
            Kind::Solved => self.features.heuristic,
            _ => false,
        };
        let states: Vec<StateId> = self.described.zeroes().map(StateId::from_index).filter(wanted).collect();
        if self.features.heuristic {
            self.estimate(&states)?;
        }
        let (states, solved): (Vec<_>, Vec<_>) = states.iter().partition(|&&id| self.graph.kind(id) == Kind::Player);
        self.described.extend(solved.into_iter().map(StateId::index));
        let Some(first) = self.first_described.or(states.first().copied()) else { return Ok(()) };
        if self.first_described.is_none() {
            self.declare(first)?;
        }
        self.weigh_attributes()?;
        self.graph.attributes.make_room(self.graph.state_count());
        let size = BATCH.min(MOST_ENTRIES / self.graph.attributes.ids().len());
        for (index, batch) in states.chunks(size).enumerate() {
            self.watch.report(Phase::Attributes, index * size, states.len())?;
            self.read(batch, first)?;
            self.weigh_attributes()?;
        }
        self.graph.attributes.seal();
        self.check_alias_attributes()
    }

    fn declare(&mut self, first: StateId) -> Result<(), Error> {
        let (attributes, state) = (&mut self.graph.attributes, self.graph.store.states.get(first.index()));
        let read = self.crew.leader().attributes(state, &mut |name, value| attributes.declare(name, value));
        let found = read.and_then(|()| attributes.ids().next().ok_or(Fault::NoAttributes));
        found.map_err(|fault| self.fault(first, fault))?;
        self.first_described = Some(first);
        Ok(())
    }

    fn read(&mut self, states: &[StateId], first: StateId) -> Result<(), Error> {
        let graph = &self.graph;
        let chunks = self.crew.run(states, &self.watch, |domain, ids| {
            let mut rows = Rows::default();
            for &id in ids {
                rows.add(domain, graph.state(id), &graph.attributes).map_err(|misfit| match misfit {
                    Misfit::Fault(fault) => fault.at(domain, graph.state(id)),
                    Misfit::Extra(name) => Fault::MissingAttribute(name).at(domain, graph.state(first)),
                })?;
            }
            Ok(rows)
        })?;
        let mut readings = chunks.iter().flat_map(Rows::readings);
        for &id in states {
            for (attribute, reading) in self.graph.attributes.ids().zip(&mut readings) {
                let Some(value) = self.graph.attributes.encode(attribute, reading) else {
                    let name = self.graph.attributes.name(attribute).to_owned();
                    return Err(self.fault(id, Fault::MixedValues { name, value: reading.to_string() }));
                };
                self.graph.attributes.set(attribute, id, value);
            }
            self.described.insert(id.index());
        }
        Ok(())
    }

    fn estimate(&mut self, states: &[StateId]) -> Result<(), Error> {
        self.graph.estimates.resize(self.graph.state_count(), f32::INFINITY);
        let graph = &self.graph;
        let estimate = |domain: &mut dyn Domain, id: StateId| {
            let unspoken = (graph.kind(id) == Kind::Solved).then_some(0.0);
            let found = domain.heuristic(graph.state(id));
            let found = found.and_then(|value| value.or(unspoken).ok_or(Fault::Failed("heuristic/2")));
            found.map_err(|fault| fault.at(domain, graph.state(id)))
        };
        let chunks: Vec<Vec<f32>> =
            self.crew.run(states, &self.watch, |domain, ids| ids.iter().map(|&id| estimate(domain, id)).collect())?;
        for (id, value) in states.iter().zip(chunks.into_iter().flatten()) {
            self.graph.estimates[id.index()] = value;
        }
        Ok(())
    }

    /// Stops if the attributes do not fit.
    fn weigh_attributes(&mut self) -> Result<(), Error> {
        self.attribute_bytes = self.graph.attributes.bytes(self.graph.state_count());
        self.check_size()
    }

    fn check_alias_attributes(&mut self) -> Result<(), Error> {
        self.aliases.attributes_checked = self.check_aliases(self.aliases.attributes_checked, compare_attributes)?;
        Ok(())
    }
}

fn compare_attributes(
    domain: &mut dyn Domain,
    graph: &Graph,
    alias: &[u8],
    id: StateId,
) -> Result<Option<String>, Fault> {
    if graph.kind(id) != Kind::Player {
        return Ok(None);
    }
    let (attributes, mut rows) = (&graph.attributes, Rows::default());
    match rows.add(domain, alias, attributes) {
        Err(Misfit::Fault(fault)) => return Err(fault),
        Err(Misfit::Extra(name)) => return Ok(Some(format!("having the attribute {name}"))),
        Ok(()) => {}
    }
    Ok(attributes.ids().zip(rows.readings()).find_map(|(attribute, own)| {
        let other = attributes.reading(attribute, attributes.value(attribute, id));
        (own != other).then(|| format!("the attribute {} ({own} and {other})", attributes.name(attribute)))
    }))
}

impl Rows {
    fn add(&mut self, domain: &mut dyn Domain, state: &[u8], attributes: &Attributes) -> Result<(), Misfit> {
        let start = self.entries.len();
        self.entries.resize(start + attributes.ids().len(), None);
        let mut misfit = None;
        let read = domain.attributes(state, &mut |name, reading| {
            let Some(attribute) = attributes.find(name) else {
                misfit.get_or_insert_with(|| Misfit::Extra(name.to_owned()));
                return;
            };
            let entry = self.entry(reading);
            let first = *self.entries[start + attribute.index()].get_or_insert(entry);
            if first != entry && misfit.is_none() {
                let (name, first, second) = (name.to_owned(), self.reading(first).to_string(), reading.to_string());
                misfit = Some(Misfit::Fault(Fault::TwoValues { name, first, second }));
            }
        });
        read.map_err(Misfit::Fault)?;
        let missing = attributes.ids().find(|attribute| self.entries[start + attribute.index()].is_none());
        let missing = missing.map(|attribute| Fault::MissingAttribute(attributes.name(attribute).to_owned()));
        misfit.or(missing.map(Misfit::Fault)).map_or(Ok(()), Err)
    }

    fn entry(&mut self, reading: Reading<'_>) -> Entry {
        match reading {
            Reading::Integer(value) => Entry::Integer(value),
            Reading::Atom(name) => {
                Entry::Atom(self.atoms.get_index_of(name).unwrap_or_else(|| self.atoms.insert_full(name.to_owned()).0))
            }
        }
    }

    fn reading(&self, entry: Entry) -> Reading<'_> {
        match entry {
            Entry::Integer(value) => Reading::Integer(value),
            Entry::Atom(index) => Reading::Atom(&self.atoms[index]),
        }
    }

    fn readings(&self) -> impl Iterator<Item = Reading<'_>> {
        self.entries.iter().flatten().map(|&entry| self.reading(entry))
    }
}
