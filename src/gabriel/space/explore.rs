//! Following moves. Workers only read the graph; what they find is merged in order between batches.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::crew::{BATCH, CHUNK};
use super::expansion::{Expansion, MOVE_LIMIT};
use super::store::Packed;
use super::{Kind, Space, StateId, distances};
use crate::gabriel::{Error, Fault, Phase};

/// The most moves that the opponent may make in a row. A search recurses through them.
const TURN_LIMIT: usize = 32;

/// This keeps the places of edges within 32 bits.
const EDGE_LIMIT: usize = 3 << 30;

impl Space {
    /// Explores everything that the roots lead to.
    pub(super) fn list(&mut self) -> Result<(), Error> {
        self.add_roots()?;
        let (mut done, mut batch) = (0, Vec::new());
        while done < self.graph.state_count() {
            let end = self.graph.state_count().min(done + BATCH);
            if done / BATCH != end / BATCH {
                self.watch.report(Phase::Exploring, done, self.graph.state_count())?;
            }
            batch.clear();
            batch.extend((done..end).map(StateId::from_index));
            self.expand(&batch)?;
            done = end;
        }
        self.mark_endless(self.graph.ids().collect())?;
        self.check_alias_moves()?;
        self.graph.distances = distances::distances(&self.graph, &self.watch)?;
        distances::order_moves(&mut self.graph);
        Ok(())
    }

    /// Explores whatever lies within `depth` moves of `states`, and returns how many states that is.
    pub(in crate::gabriel) fn surround(&mut self, states: &[StateId], depth: u8) -> Result<usize, Error> {
        let mut seen: FxHashSet<StateId> = FxHashSet::default();
        let mut level: Vec<StateId> = states.to_vec();
        for moves in 0..=depth {
            let mut next = Vec::new();
            while !level.is_empty() {
                level.retain(|&id| seen.insert(id));
                for batch in level.chunks(BATCH) {
                    self.watch.report(Phase::Exploring, moves.into(), depth.into())?;
                    self.expand(batch)?;
                }
                let mut replies = Vec::new();
                for &id in &level {
                    let same_move = self.graph.kind(id) == Kind::Opponent;
                    if same_move { &mut replies } else { &mut next }.extend(self.graph.successors(id));
                }
                level = replies;
            }
            level = next;
        }
        self.mark_endless(seen.iter().copied().collect())?;
        self.check_alias_moves()?;
        Ok(seen.len())
    }

    /// One fork lists them, and stops now and then for all the others to find their canonical forms.
    fn add_roots(&mut self) -> Result<(), Error> {
        // Roots may repeat, as symmetric ones do, but an endless supply of the same ones must end too.
        let most_answers = self.limit.saturating_mul(16).max(MOVE_LIMIT);
        let (mut batch, mut answers, mut outcome) = (Packed::default(), 0, Ok(()));
        self.domain().fork().roots(&mut |state| {
            batch.push(state);
            answers += 1;
            if answers > most_answers {
                outcome = Err(Fault::TooManyAnswers { predicate: "state/1", limit: most_answers }.into());
            } else if batch.len() == BATCH {
                outcome = self.add_states(&std::mem::take(&mut batch));
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome.and_then(|()| self.add_states(&batch))?;
        if self.graph.state_count() == 0 { Err(Fault::NoStates.into()) } else { Ok(()) }
    }

    fn add_states(&mut self, states: &Packed) -> Result<(), Error> {
        self.watch.report(Phase::Exploring, 0, self.graph.state_count())?;
        let (graph, aliases) = (&self.graph, &self.aliases);
        let found = self.crew.run(&states.iter().collect::<Vec<_>>(), &self.watch, |domain, states| {
            let mut found = Expansion::default();
            for state in states {
                let canonical = domain.canonical(state).map_err(|fault| fault.at(domain, state))?;
                found.meet(state, &canonical, graph, aliases);
            }
            Ok(found)
        })?;
        self.merge(found)
    }

    /// Finds the status and successors of those of `states` that are still unexplored.
    pub(super) fn expand(&mut self, states: &[StateId]) -> Result<(), Error> {
        if states.len() <= CHUNK {
            return states.iter().try_for_each(|&id| self.expand_one(id));
        }
        let mut states = states.to_vec();
        loop {
            states.retain(|&id| self.graph.kind(id) == Kind::Unexplored);
            if states.is_empty() {
                return Ok(());
            }
            let (graph, aliases) = (&self.graph, &self.aliases);
            let found = self.crew.run(&states, &self.watch, |domain, ids| {
                let mut found = Expansion::default();
                found.expand(domain, ids, graph, aliases).map(|()| found)
            })?;
            self.merge(found)?;
        }
    }

    /// A long, thin space comes through here a state at a time, so this allocates nothing.
    fn expand_one(&mut self, id: StateId) -> Result<(), Error> {
        let Space { graph, aliases, crew, latest, .. } = self;
        if graph.kind(id) == Kind::Unexplored {
            crew.with_room(|crew| latest.expand(crew.leader(), &[id], graph, aliases))?;
            latest.merge_into(graph, aliases);
        }
        self.check_size()
    }

    fn merge(&mut self, found: Vec<Expansion>) -> Result<(), Error> {
        found.into_iter().try_for_each(|mut expansion| {
            expansion.merge_into(&mut self.graph, &mut self.aliases);
            self.check_size()
        })
    }

    pub(super) fn check_size(&mut self) -> Result<(), Error> {
        let (states, bytes) =
            (self.graph.state_count(), self.graph.bytes() + self.aliases.bytes() + self.attribute_bytes);
        if states > self.limit {
            return Err(Error::TooManyStates { limit: self.limit, state: self.write(StateId::from_index(self.limit)) });
        }
        if !self.crew.leave(bytes) || self.graph.edge_count() > EDGE_LIMIT {
            return Err(Error::TooMuchMemory { states });
        }
        self.graph.spare = self.crew.spare();
        Ok(())
    }

    /// Finds where the opponent can keep the move for ever, by peeling off the turns that must end.
    fn mark_endless(&mut self, mut states: Vec<StateId>) -> Result<(), Error> {
        let graph = &mut self.graph;
        let is_reply = |id: &StateId| graph.kind(*id) == Kind::Opponent;
        states.retain(|id| is_reply(id) && graph.successors(*id).iter().any(is_reply));
        states.sort_unstable();
        for _ in 1..TURN_LIMIT {
            let goes_on = |id: &StateId| graph.successors(*id).iter().any(|next| states.binary_search(next).is_ok());
            let longer: Vec<StateId> = states.iter().copied().filter(goes_on).collect();
            if longer.len() == states.len() {
                states.iter().for_each(|id| graph.kinds[id.index()] = Kind::Endless);
                return Ok(());
            }
            states = longer;
        }
        states.first().map_or(Ok(()), |&id| Err(self.fault(id, Fault::LongTurn(TURN_LIMIT))))
    }
}
