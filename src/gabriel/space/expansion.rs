//! What one worker finds out about some states. It only reads the graph, and is merged into it later.

use std::ops::ControlFlow;

use super::store::Packed;
use super::symmetry::Aliases;
use super::{Graph, Kind, StateId};
use crate::gabriel::{Domain, Error, Fault, Status};

/// The most moves from one state.
pub(in crate::gabriel) const MOVE_LIMIT: usize = 100_000;

/// Past this size an expansion leaves its other states for later, so that a bushy domain meets its limit in time.
const MOST_BYTES: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Expansion {
    /// Each state with its status and number of moves.
    states: Vec<(StateId, Status, usize)>,
    /// The states that were met: the successors of those, or else roots.
    met: Vec<StateId>,
    /// Those that the graph lacks, and those that are new aliases, each with its place in `met`.
    fresh: (Packed, Vec<usize>),
    aliases: (Packed, Vec<usize>),
}

impl Expansion {
    /// Takes in the status and successors of the first few states, or of them all.
    pub fn expand(
        &mut self,
        domain: &mut dyn Domain,
        ids: &[StateId],
        graph: &Graph,
        aliases: &Aliases,
    ) -> Result<(), Error> {
        self.clear();
        for &id in ids {
            self.add(domain, id, graph, aliases).map_err(|fault| fault.at(domain, graph.state(id)))?;
            if size_of_val(self.met.as_slice()) + self.fresh.0.bytes() + self.aliases.0.bytes() > MOST_BYTES {
                break;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.states.clear();
        self.met.clear();
        for (states, places) in [&mut self.fresh, &mut self.aliases] {
            states.clear();
            places.clear();
        }
    }

    fn add(&mut self, domain: &mut dyn Domain, id: StateId, graph: &Graph, aliases: &Aliases) -> Result<(), Fault> {
        let (status, mut moves) = (domain.status(graph.state(id))?, 0);
        domain.successors(graph.state(id), &mut |next, canonical| {
            self.meet(next, canonical, graph, aliases);
            moves += 1;
            if moves > MOVE_LIMIT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if moves > MOVE_LIMIT {
            return Err(Fault::TooManyAnswers { predicate: "move/3", limit: MOVE_LIMIT });
        }
        self.states.push((id, status, moves));
        Ok(())
    }

    #[inline]
    pub fn meet(&mut self, state: &[u8], canonical: &[u8], graph: &Graph, aliases: &Aliases) {
        if state != canonical && !aliases.contains(state) {
            self.aliases.0.push(state);
            self.aliases.1.push(self.met.len());
        }
        let known = graph.find(canonical);
        if known.is_none() {
            self.fresh.0.push(canonical);
            self.fresh.1.push(self.met.len());
        }
        self.met.push(known.unwrap_or_default());
    }

    pub fn merge_into(&mut self, graph: &mut Graph, aliases: &mut Aliases) {
        self.fresh.0.iter().zip(&self.fresh.1).for_each(|(state, &place)| self.met[place] = graph.intern(state));
        self.aliases.0.iter().zip(&self.aliases.1).for_each(|(state, &place)| aliases.add(state, self.met[place]));
        let mut rest = self.met.as_mut_slice();
        for &(id, status, moves) in &self.states {
            let (own, others) = rest.split_at_mut(moves);
            rest = others;
            let (kind, start) = (Kind::of(status, moves > 0), graph.edges.len() as u32);
            if matches!(kind, Kind::Player | Kind::Opponent) {
                own.sort_unstable();
                graph.edges.extend(own.chunk_by(PartialEq::eq).map(|equal| equal[0]));
            }
            graph.kinds[id.index()] = kind;
            graph.opponent_to_move[id.index()] = status.opponent_to_move;
            graph.spans[id.index()] = (start, graph.edges.len() as u32);
        }
    }
}
