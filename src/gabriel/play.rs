//! One game under a strategy, a move at a time. It keeps each state as the domain gave it, and not its canonical form,
//! so the board never flips in front of the player.

use std::sync::Arc;

use super::search::{Search, Searches};
use super::targets::Targets;
use super::{Ending, Error, Fault, Kind, Mistake, Move, Space, State, StateId, Strategy, Value};

#[derive(Clone)]
pub struct Game {
    strategy: Strategy,
    state: State,
    id: StateId,
    plan: Option<Plan>,
    /// The states in which the rules were read from the top.
    readings: Vec<StateId>,
    repeated: bool,
    moves: usize,
    searches: Arc<Searches>,
}

/// The rule that is being played.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Its number, or 0 for plain search.
    pub rule: usize,
    /// Where it fired. Its goal is relative to this state.
    pub origin: StateId,
    /// The moves that are still needed against the best replies.
    pub moves_left: u8,
    targets: Targets,
}

/// A legal move, judged by the plan.
#[derive(Clone, Debug)]
pub struct Choice {
    pub step: Move,
    pub effect: Effect,
    id: StateId,
    /// The further moves that the plan would need.
    delay: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It forces a target in the fewest moves: the strategy allows it.
    Follows,
    /// It forces a target within the depth, but not soonest.
    Delays,
    Misses,
    /// The game could be won before it, and cannot after.
    Loses,
    /// There is no plan to judge it by.
    Unguided,
}

impl Plan {
    /// The best value that can be forced for the attribute that the goal minimises or maximises.
    pub fn bound(&self) -> Option<Value> {
        self.targets.bound()
    }
}

impl Game {
    /// Starts from the given state, or else the domain's own start, or else the hardest state.
    pub fn new(space: &mut Space, strategy: Strategy, state: Option<State>) -> Result<Game, Error> {
        let state = state.map_or_else(|| usual_start(space), Ok)?;
        let id = space.locate(&state)?;
        let (readings, searches) = Default::default();
        let mut game = Game { strategy, state, id, plan: None, readings, repeated: false, moves: 0, searches };
        game.read_rules(space)?;
        Ok(game)
    }

    pub fn state(&self) -> &[u8] {
        &self.state
    }

    pub fn id(&self) -> StateId {
        self.id
    }

    pub fn plan(&self) -> Option<&Plan> {
        self.plan.as_ref()
    }

    /// The player's moves so far.
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// How often the rules have been read from the top.
    pub fn readings(&self) -> usize {
        self.readings.len()
    }

    pub fn is_over(&self, space: &Space) -> bool {
        !matches!(space.graph().kind(self.id), Kind::Player | Kind::Opponent)
    }

    /// Why the strategy cannot go on, if it cannot. A person may play on until the game is over.
    pub fn ending(&self, space: &Space) -> Option<Ending> {
        match space.graph().kind(self.id) {
            Kind::Solved => Some(Ending::Solved),
            _ if self.is_over(space) || space.graph().is_lost(self.id) => Some(Ending::Lost),
            Kind::Player if self.plan.is_none() => Some(Ending::NoRule),
            Kind::Player if self.repeated => Some(Ending::Loop),
            _ => None,
        }
    }

    /// The legal moves of the side to move.
    pub fn choices(&self, space: &mut Space) -> Result<Vec<Choice>, Error> {
        let moves = space.ask(&self.state, |domain| domain.moves(&self.state))?;
        let ids = moves.iter().map(|step| space.locate(&step.next)).collect::<Result<Vec<_>, _>>()?;
        let (graph, depth) = (space.graph(), self.strategy.depth);
        let delays: Vec<Option<u8>> = self.searches.lend(graph, depth, |search| {
            search.aim(self.plan.as_ref().map(|plan| plan.targets.clone()).unwrap_or_default());
            ids.iter().map(|&id| (0..depth).find(|&moves| self.plan.is_some() && search.forces(id, moves))).collect()
        });
        let judge = |((step, id), delay): ((Move, StateId), Option<u8>)| {
            let effect = match (&self.plan, delay) {
                (Some(plan), Some(delay)) if delay < plan.moves_left => Effect::Follows,
                _ if graph.is_lost(id) && !graph.is_lost(self.id) => Effect::Loses,
                (Some(_), Some(_)) => Effect::Delays,
                (Some(_), None) => Effect::Misses,
                (None, _) => Effect::Unguided,
            };
            Choice { step, effect, id, delay }
        };
        Ok(moves.into_iter().zip(ids).zip(delays).map(judge).collect())
    }

    /// The strategy's first move, chosen without a look at the distances, or the opponent's most stubborn reply.
    /// The game must have no [`Game::ending`].
    pub fn automatic(&self, space: &mut Space) -> Result<Choice, Error> {
        let (mut choices, graph) = (self.choices(space)?.into_iter(), space.graph());
        let choice = match graph.kind(self.id) {
            Kind::Player => choices.find(|choice| choice.effect == Effect::Follows),
            _ => choices.rev().max_by_key(|choice| (graph.distance(choice.id).unwrap_or(u32::MAX), choice.delay)),
        };
        choice.ok_or_else(|| Fault::Inconstant.at(space.domain(), &self.state))
    }

    /// The legal move of this name.
    pub fn named(&self, space: &mut Space, name: &str) -> Result<Choice, Error> {
        let choices = self.choices(space)?;
        let found = choices.iter().find(|choice| choice.step.name == name).cloned();
        let legal = choices.into_iter().map(|choice| choice.step.name).collect();
        Ok(found.ok_or_else(|| Mistake::IllegalMove { name: name.to_owned(), legal })?)
    }

    /// Makes a move. The rules are read again at a target, and after a move that gives the goal up.
    pub fn play(&mut self, space: &mut Space, choice: &Choice) -> Result<(), Error> {
        if space.graph().kind(self.id) == Kind::Player {
            self.moves += 1;
            self.plan.take_if(|_| !matches!(choice.effect, Effect::Follows | Effect::Delays));
        }
        (self.state, self.id) = (choice.step.next.clone(), choice.id);
        self.read_rules(space)
    }

    fn read_rules(&mut self, space: &mut Space) -> Result<(), Error> {
        space.prepare(&[self.id], self.strategy.depth)?;
        if space.graph().kind(self.id) != Kind::Player {
            return Ok(());
        }
        let (searches, depth) = (self.searches.clone(), self.strategy.depth);
        self.plan = searches
            .lend(space.graph(), depth, |search| self.unfinished_plan(search).or_else(|| self.new_plan(search)));
        Ok(())
    }

    fn unfinished_plan(&mut self, search: &mut Search<'_>) -> Option<Plan> {
        let plan = self.plan.take()?;
        search.aim(plan.targets.clone());
        let moves_left = search.fewest_moves(self.id).filter(|_| !search.is_target(self.id))?;
        Some(Plan { moves_left, ..plan })
    }

    fn new_plan(&mut self, search: &mut Search<'_>) -> Option<Plan> {
        self.repeated = self.readings.contains(&self.id);
        self.readings.push(self.id);
        let rule = search.fire(&self.strategy.rules, self.id)?;
        let moves_left = search.fewest_moves(self.id)?;
        Some(Plan { rule, origin: self.id, moves_left, targets: search.targets().clone() })
    }
}

fn usual_start(space: &mut Space) -> Result<State, Error> {
    if let Some(start) = space.domain().start()? {
        let id = space.locate(&start)?;
        if matches!(space.graph().kind(id), Kind::Player | Kind::Opponent) && !space.graph().is_lost(id) {
            return Ok(start);
        }
    }
    let graph = space.graph();
    let hardest = graph.winnable().max_by_key(|&state| graph.distance(state));
    let first = hardest.or_else(|| graph.paths().first()?.first().copied());
    Ok(graph.state(first.ok_or(Error::NothingToWin)?).into())
}

impl Space {
    /// The moves that lead from `start` through `line`, whose first state is `start` in its canonical form.
    pub fn replay(&mut self, start: &[u8], line: &[StateId]) -> Result<Vec<Move>, Error> {
        let mut moves: Vec<Move> = Vec::new();
        for &wanted in line.iter().skip(1) {
            let state = moves.last().map_or(start, |last| &last.next);
            let legal = self.ask(state, |domain| domain.moves(state))?;
            let step = legal.into_iter().find(|step| self.locate(&step.next) == Ok(wanted));
            // A canonical form that is no symmetry of the moves may have none that leads there.
            moves.push(step.unwrap_or_else(|| Move { name: "?".to_owned(), next: self.graph().state(wanted).into() }));
        }
        Ok(moves)
    }
}
