//! Checking that `canonical/2` is a symmetry, without which a proof about canonical states would be false.
//!
//! An *alias* is a state that was met in another form than its canonical one. Each is kept, and compared with that form.

use std::ops::ControlFlow;

use super::crew::BATCH;
use super::expansion::MOVE_LIMIT;
use super::store::Store;
use super::{Graph, Kind, Space, StateId};
use crate::gabriel::{Domain, Error, Fault, Phase};

#[derive(Default)]
pub(super) struct Aliases {
    store: Store,
    canonical: Vec<StateId>,
    moves_checked: usize,
    pub attributes_checked: usize,
}

impl Aliases {
    pub fn contains(&self, state: &[u8]) -> bool {
        self.store.find(state).is_some()
    }

    pub fn add(&mut self, state: &[u8], canonical: StateId) {
        if self.store.intern(state).index() == self.canonical.len() {
            self.canonical.push(canonical);
        }
    }

    /// With room for the list that a check makes.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.store.bytes() + 12 * self.canonical.len()
    }
}

impl Space {
    pub(super) fn check_alias_moves(&mut self) -> Result<(), Error> {
        self.aliases.moves_checked = self.check_aliases(self.aliases.moves_checked, compare_moves)?;
        Ok(())
    }

    /// Compares each alias from `first` on with its canonical state, and returns where the next check should begin.
    /// `compare` names what the two disagree on.
    pub(super) fn check_aliases(
        &mut self,
        first: usize,
        compare: impl Fn(&mut dyn Domain, &Graph, &[u8], StateId) -> Result<Option<String>, Fault> + Sync,
    ) -> Result<usize, Error> {
        let (graph, aliases) = (&self.graph, &self.aliases);
        let (ready, waiting): (Vec<usize>, Vec<usize>) = (first..aliases.canonical.len())
            .partition(|&alias| graph.kind(aliases.canonical[alias]) != Kind::Unexplored);
        for (index, batch) in ready.chunks(BATCH).enumerate() {
            self.watch.report(Phase::Symmetry, index * BATCH, ready.len())?;
            self.crew.run(batch, &self.watch, |domain, chunk| {
                chunk.iter().try_for_each(|&alias| {
                    let (state, id) = (aliases.store.states.get(alias), aliases.canonical[alias]);
                    let fault = match compare(domain, graph, state, id) {
                        Ok(None) => return Ok(()),
                        Ok(Some(about)) => Fault::Asymmetric { canonical: domain.write(graph.state(id)), about },
                        Err(fault) => fault,
                    };
                    Err(fault.at(domain, state))
                })
            })?;
        }
        Ok(waiting.first().copied().unwrap_or(aliases.canonical.len()))
    }
}

fn compare_moves(domain: &mut dyn Domain, graph: &Graph, alias: &[u8], id: StateId) -> Result<Option<String>, Fault> {
    let (status, mut successors) = (domain.status(alias)?, Vec::new());
    domain.successors(alias, &mut |_, canonical| {
        successors.push(graph.find(canonical));
        if successors.len() > MOVE_LIMIT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let about = match (Kind::of(status, !successors.is_empty()), graph.kind(id)) {
        _ if status.opponent_to_move != graph.opponent_to_move[id.index()] => "opponent_to_move/1",
        (Kind::Solved, Kind::Solved) | (Kind::Failed, Kind::Failed) => return Ok(None),
        (Kind::Solved, _) | (_, Kind::Solved) => "solved/1",
        (Kind::Failed, _) | (_, Kind::Failed) => "failed/1, or on having a move",
        _ => {
            let mut theirs: Vec<Option<StateId>> = graph.successors(id).iter().copied().map(Some).collect();
            theirs.sort_unstable();
            successors.sort_unstable();
            successors.dedup();
            if successors == theirs {
                return Ok(None);
            }
            "where move/3 leads"
        }
    };
    Ok(Some(about.to_owned()))
}
