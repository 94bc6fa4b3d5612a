//! From a domain to its state graph: all of it where that fits, and otherwise the part that a search can reach.
//!
//! The domain is asked about each state once. Attributes are read only when something needs them, so a tablebase does
//! not pay for them. States get the same numbers whatever the number of threads.

mod attributes;
mod crew;
mod describe;
mod distances;
mod expansion;
mod explore;
mod graph;
mod store;
mod symmetry;

pub use attributes::{AttributeId, Attributes, Value};
pub use distances::Histogram;
pub(super) use expansion::MOVE_LIMIT;
pub use graph::{Graph, Kind};
pub use store::StateId;

use fixedbitset::FixedBitSet;

use super::{Domain, Error, Fault, Features, State, Watch};
use crew::Crew;
use expansion::Expansion;
use symmetry::Aliases;

/// The most states that are explored, unless the caller says otherwise.
pub const STATE_LIMIT: usize = 4_000_000;

/// A domain with paths may well be vast, so the attempt to list it ends sooner.
const LISTING_LIMIT_WITH_PATHS: usize = 400_000;

/// A domain together with what has been explored of it.
pub struct Space {
    graph: Graph,
    crew: Crew,
    features: Features,
    watch: Watch,
    limit: usize,
    /// Kept for its buffers.
    latest: Expansion,
    aliases: Aliases,
    /// The states whose attributes are in the graph.
    described: FixedBitSet,
    is_described: bool,
    attribute_bytes: usize,
    /// The state that settled which attributes there are.
    first_described: Option<StateId>,
}

impl Space {
    /// Lists the whole space and finds its exact distances. If it is too large and has paths, only those are explored.
    pub fn explore(domain: Box<dyn Domain>, limit: Option<usize>, watch: Watch) -> Result<Space, Error> {
        let features = domain.features();
        let mut crew = Crew::new(domain);
        let paths = crew.leader().paths()?;
        let may_stop = !paths.is_empty();
        let usual = if may_stop && !features.enumerates { LISTING_LIMIT_WITH_PATHS } else { STATE_LIMIT };
        let mut space = Space {
            graph: Graph::default(),
            crew,
            features,
            watch,
            limit: limit.unwrap_or(usual),
            latest: Expansion::default(),
            aliases: Aliases::default(),
            described: FixedBitSet::new(),
            is_described: false,
            attribute_bytes: 0,
            first_described: None,
        };
        match space.add_paths(&paths).and_then(|()| space.list()) {
            Err(Error::TooManyStates { .. }) if may_stop => {
                (space.graph, space.aliases) = Default::default();
                space.limit = space.limit.max(STATE_LIMIT);
                space.add_paths(&paths)?;
            }
            listed => listed?,
        }
        Ok(space)
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn features(&self) -> Features {
        self.features
    }

    pub fn watch(&self) -> &Watch {
        &self.watch
    }

    pub fn set_watch(&mut self, watch: Watch) {
        self.watch = watch;
    }

    pub fn domain(&mut self) -> &mut dyn Domain {
        self.crew.leader()
    }

    /// Makes the graph ready for searches of `depth` moves from these states.
    pub fn prepare(&mut self, states: &[StateId], depth: u8) -> Result<(), Error> {
        if !self.graph.is_listed() {
            self.surround(states, depth).map_err(|error| match error {
                Error::TooManyStates { limit, .. } => Error::TooManyNearby { limit, depth },
                error => error,
            })?;
        }
        self.describe()
    }

    /// The number of a state, in any of its symmetric forms.
    pub fn locate(&mut self, state: &[u8]) -> Result<StateId, Error> {
        let canonical = self.ask(state, |domain| domain.canonical(state))?;
        if self.graph.is_listed() {
            return self.graph.find(&canonical).ok_or_else(|| Error::UnknownState(self.domain().write(state)));
        }
        let id = self.graph.intern(&canonical);
        self.expand(&[id])?;
        Ok(id)
    }

    /// Asks the domain something about a state, and names that state in any error.
    pub fn ask<T>(&mut self, state: &[u8], ask: impl FnOnce(&mut dyn Domain) -> Result<T, Fault>) -> Result<T, Error> {
        ask(self.domain()).map_err(|fault| fault.at(self.domain(), state))
    }

    pub fn write(&mut self, id: StateId) -> String {
        self.crew.leader().write(self.graph.state(id))
    }

    pub(super) fn attributes_mut(&mut self) -> &mut Attributes {
        &mut self.graph.attributes
    }

    fn fault(&mut self, id: StateId, fault: Fault) -> Error {
        fault.at(self.crew.leader(), self.graph.state(id))
    }

    fn add_paths(&mut self, paths: &[Vec<State>]) -> Result<(), Error> {
        for path in paths {
            let ids = path.iter().map(|state| self.locate(state)).collect::<Result<Vec<_>, _>>()?;
            let Some(end) = ids.iter().position(|&id| self.graph.kind(id) == Kind::Solved) else {
                let Some(&last) = ids.last() else { continue };
                return Err(self.fault(last, Fault::UnsolvedPath));
            };
            if let Some(step) = (0..end).find(|&step| !self.graph.successors(ids[step]).contains(&ids[step + 1])) {
                let next = self.domain().write(&path[step + 1]);
                return Err(Fault::BrokenPath(next).at(self.domain(), &path[step]));
            }
            self.graph.paths.push(ids[..=end].to_vec());
        }
        Ok(())
    }
}
