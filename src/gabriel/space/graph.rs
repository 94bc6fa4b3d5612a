//! The state graph as flat arrays. Once it is built, nothing that reads it calls the domain.

use super::attributes::Attributes;
use super::store::{StateId, Store};
use crate::gabriel::Status;

/// Canonical states, the moves between them, and what is known of each.
#[derive(Debug, Default)]
pub struct Graph {
    pub(super) store: Store,
    pub(super) kinds: Vec<Kind>,
    pub(super) opponent_to_move: Vec<bool>,
    /// Where each state's successors lie in `edges`. A state that ends the game has none.
    pub(super) spans: Vec<(u32, u32)>,
    pub(super) edges: Vec<StateId>,
    pub(super) attributes: Attributes,
    /// The domain's heuristic, if it has one.
    pub(super) estimates: Vec<f32>,
    /// Empty unless the whole space is listed.
    pub(super) distances: Vec<u32>,
    pub(super) paths: Vec<Vec<StateId>>,
    /// The bytes that are left for a proof.
    pub(in crate::gabriel) spare: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Seen as a successor, but not yet looked at.
    Unexplored,
    Player,
    Opponent,
    Solved,
    Failed,
    /// The opponent can keep the move for ever, which is as good as a failure.
    Endless,
}

impl Kind {
    pub(super) fn of(status: Status, can_move: bool) -> Kind {
        match status {
            Status { solved: true, .. } => Kind::Solved,
            Status { failed, .. } if failed || !can_move => Kind::Failed,
            Status { opponent_to_move: true, .. } => Kind::Opponent,
            _ => Kind::Player,
        }
    }
}

pub(super) const UNWINNABLE: u32 = u32::MAX;

impl Graph {
    pub fn state_count(&self) -> usize {
        self.store.states.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.state_count()).map(StateId::from_index)
    }

    pub fn state(&self, id: StateId) -> &[u8] {
        self.store.states.get(id.index())
    }

    pub fn find(&self, canonical: &[u8]) -> Option<StateId> {
        self.store.find(canonical)
    }

    #[inline]
    pub fn kind(&self, id: StateId) -> Kind {
        self.kinds[id.index()]
    }

    #[inline]
    pub fn successors(&self, id: StateId) -> &[StateId] {
        let (start, end) = self.spans[id.index()];
        &self.edges[start as usize..end as usize]
    }

    #[inline]
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// Whether this is the whole space, and not only the part around the paths.
    pub fn is_listed(&self) -> bool {
        !self.distances.is_empty()
    }

    /// The moves that best play needs to win from here, if the space is listed and the state can be won.
    #[inline]
    pub fn distance(&self, id: StateId) -> Option<u32> {
        self.distances.get(id.index()).copied().filter(|&distance| distance != UNWINNABLE)
    }

    /// The distance as a heuristic: infinite where there is none.
    pub fn height(&self, id: StateId) -> f32 {
        self.distance(id).map_or(f32::INFINITY, |distance| distance as f32)
    }

    /// Whether this state is known to be beyond winning.
    #[inline]
    pub fn is_lost(&self, id: StateId) -> bool {
        self.distances.get(id.index()) == Some(&UNWINNABLE)
    }

    /// The unsolved states with the player to move that can be won.
    pub fn winnable(&self) -> impl Iterator<Item = StateId> {
        self.ids().filter(|&id| self.kind(id) == Kind::Player && self.distance(id).is_some())
    }

    pub fn paths(&self) -> &[Vec<StateId>] {
        &self.paths
    }

    pub(in crate::gabriel) fn estimates(&self) -> &[f32] {
        &self.estimates
    }

    /// With room for its distances, and for the edges turned round while those are found.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        self.store.bytes() + 32 * self.state_count() + 2 * size_of_val(self.edges.as_slice())
    }

    pub(super) fn intern(&mut self, state: &[u8]) -> StateId {
        let id = self.store.intern(state);
        if id.index() == self.kinds.len() {
            self.kinds.push(Kind::Unexplored);
            self.opponent_to_move.push(false);
            self.spans.push((0, 0));
        }
        id
    }
}
