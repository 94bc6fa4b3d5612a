//! What a rule means: whether its goal can be forced, and every way in which playing for it can end.
//!
//! The learners, the verifier and play all ask here, so they cannot disagree. The search is depth-first over the
//! AND/OR graph, and remembers for each state the bounds that it has found on the moves needed to force a target.

use std::sync::{Mutex, PoisonError};

use super::targets::Targets;
use super::{Direction, Goal, Graph, Kind, Rule, StateId};

/// What turning to new targets costs, in states visited.
const AIMING_WORK: u64 = 40;

/// The most values of an attribute that are tried as bounds one by one.
const NARROW: usize = 24;

/// A search for one set of targets at a time.
pub(super) struct Search<'a> {
    graph: &'a Graph,
    depth: u8,
    targets: Targets,
    tables: Tables,
    /// States visited: a measure of effort that is the same on every machine.
    pub work: u64,
}

/// The memories of finished searches. Each is as large as the graph, so it is made once and passed on.
#[derive(Default)]
pub(super) struct Searches(Mutex<Vec<Tables>>);

#[derive(Default)]
struct Tables {
    memo: Vec<Entry>,
    /// Entries with another stamp belong to earlier targets.
    stamp: u16,
    /// From this stamp on, the targets included the present ones.
    failures_since: u16,
    steps: Vec<Step>,
    /// A state's place in `steps`. It is never cleared, and counts only if the step there names the state.
    places: Vec<u32>,
}

/// On arriving at a state, a target can be forced in `enough` more moves, and cannot in fewer than `needed`.
#[derive(Clone, Copy, Default)]
struct Entry {
    stamp: u16,
    needed: u8,
    enough: u8,
}

const NEVER: u8 = u8::MAX;

/// A state on some realization, with the longest way to it.
#[derive(Clone, Copy)]
struct Step {
    state: StateId,
    previous: u32,
    moves: u8,
    is_end: bool,
}

/// Where a realization stops, and the most moves that it can take to get there.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub state: StateId,
    pub moves: u8,
}

/// Every realization of the present targets from one state.
pub(super) struct Realizations<'a>(&'a [Step]);

impl Searches {
    /// Lends this thread a search that is aimed at the solved states.
    pub fn lend<'a, R>(&self, graph: &'a Graph, depth: u8, task: impl FnOnce(&mut Search<'a>) -> R) -> R {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut tables = idle().pop().unwrap_or_default();
        tables.memo.resize(graph.state_count(), Entry::default());
        tables.places.resize(graph.state_count(), 0);
        let mut search = Search { graph, depth, targets: Targets::default(), tables, work: 0 };
        search.forget();
        let result = task(&mut search);
        idle().push(search.tables);
        result
    }
}

impl Search<'_> {
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    pub fn aim(&mut self, targets: Targets) {
        self.targets = targets;
        self.forget();
    }

    fn forget(&mut self) {
        self.forget_successes();
        self.tables.failures_since = self.tables.stamp;
    }

    /// For targets that have only shrunk.
    fn forget_successes(&mut self) {
        self.work += AIMING_WORK;
        self.tables.stamp = self.tables.stamp.checked_add(1).unwrap_or_else(|| {
            self.tables.memo.fill(Entry::default());
            self.tables.failures_since = 1;
            1
        });
    }

    /// The number of the rule that fires, from 1, or 0 for plain search. The search is left aimed at its targets.
    pub fn fire(&mut self, rules: &[Rule], state: StateId) -> Option<usize> {
        self.aim(Targets::default());
        if self.fewest_moves(state).is_some() {
            return Some(0);
        }
        let attributes = self.graph.attributes();
        (1..=rules.len()).find(|&number| {
            let rule = &rules[number - 1];
            rule.holds(attributes, state) && self.attempt(&rules[..number - 1], &rule.goal, state)
        })
    }

    /// Whether the goal is achievable. If so, the search is left aimed at its targets.
    pub fn attempt(&mut self, earlier: &[Rule], goal: &Goal, state: StateId) -> bool {
        let mut achieved = false;
        let targets = Targets::new(self.graph.attributes(), earlier, goal, state);
        self.attempt_all(targets, goal, vec![(0, state)], &mut |_, _, _| achieved = true);
        achieved
    }

    /// Calls `achieved` for each of the numbered states, which share `targets`, where the goal is achievable. At each
    /// call the search is aimed at that state's targets, with its tightest bound.
    pub fn attempt_all(
        &mut self,
        targets: Targets,
        goal: &Goal,
        mut states: Vec<(usize, StateId)>,
        achieved: &mut dyn FnMut(&mut Self, usize, StateId),
    ) {
        self.aim(targets);
        states.retain(|&(_, state)| self.fewest_moves(state).is_some());
        let Some((attribute, direction)) = goal.extreme() else {
            return states.into_iter().for_each(|(number, state)| achieved(self, number, state));
        };
        // The values are ranked from the tightest bound to the loosest. Failing is what costs, and a failure still
        // stands under a tighter bound, so a narrow range is walked downwards and only a wide one is bisected.
        let values = self.graph.attributes().values(attribute);
        let mut present = values.len() - 1;
        let mut set_bound = |search: &mut Self, rank: usize| {
            let value = values[if direction == Direction::Down { rank } else { values.len() - 1 - rank }];
            search.targets.set_bound(attribute, direction, value);
            if rank <= std::mem::replace(&mut present, rank) { search.forget_successes() } else { search.forget() }
        };
        let (mut ranges, mut settled) = (vec![(0, values.len() - 1, states)], Vec::new());
        while let Some((tightest, loosest, states)) = ranges.pop() {
            if tightest == loosest || states.is_empty() {
                settled.extend((!states.is_empty()).then_some((tightest, states)));
                continue;
            }
            let middle = if loosest - tightest > NARROW { usize::midpoint(tightest, loosest) } else { loosest - 1 };
            set_bound(self, middle);
            let (can, cannot) = states.into_iter().partition(|&(_, state)| self.fewest_moves(state).is_some());
            ranges.extend([(middle + 1, loosest, cannot), (tightest, middle, can)]);
        }
        settled.sort_unstable_by_key(|&(rank, _)| std::cmp::Reverse(rank));
        for (rank, states) in settled {
            set_bound(self, rank);
            states.into_iter().for_each(|(number, state)| achieved(self, number, state));
        }
    }

    /// The fewest moves, from one to the depth, in which the player can force a target.
    pub fn fewest_moves(&mut self, state: StateId) -> Option<u8> {
        if self.targets.is_empty() && self.graph.is_listed() {
            return u8::try_from(self.graph.distance(state)?).ok().filter(|&moves| moves <= self.depth);
        }
        let successors = self.graph.successors(state);
        (1..=self.depth).find(|&moves| successors.iter().any(|&next| self.forces(next, moves - 1)))
    }

    pub fn is_target(&mut self, state: StateId) -> bool {
        self.graph.kind(state) != Kind::Opponent && self.forces(state, 0)
    }

    /// Whether, on arriving at `state`, the player is sure of a target within `moves` more moves.
    #[inline(always)]
    pub fn forces(&mut self, state: StateId, moves: u8) -> bool {
        self.work += 1;
        let mut entry = self.tables.memo[state.index()];
        if entry.stamp != self.tables.stamp {
            let known = if entry.stamp >= self.tables.failures_since { entry.needed } else { 0 };
            entry = self.first_entry(state);
            entry.needed = entry.needed.max(known);
            self.tables.memo[state.index()] = entry;
        }
        moves >= entry.enough || moves >= entry.needed && self.look_ahead(state, moves)
    }

    #[inline(always)]
    fn first_entry(&self, state: StateId) -> Entry {
        let (needed, enough) = match self.graph.kind(state) {
            Kind::Solved => (0, 0),
            Kind::Player if self.targets.contains(self.graph.attributes(), state) => (0, 0),
            Kind::Player => (1, NEVER),
            Kind::Opponent => (0, NEVER),
            Kind::Failed | Kind::Endless | Kind::Unexplored => (NEVER, NEVER),
        };
        Entry { stamp: self.tables.stamp, needed, enough }
    }

    fn look_ahead(&mut self, state: StateId, moves: u8) -> bool {
        let successors = self.graph.successors(state);
        let forced = match self.graph.kind(state) {
            Kind::Player => successors.iter().any(|&next| self.forces(next, moves - 1)),
            _ => successors.iter().all(|&next| self.forces(next, moves)),
        };
        let entry = &mut self.tables.memo[state.index()];
        if forced {
            entry.enough = entry.enough.min(moves);
        } else {
            entry.needed = entry.needed.max(moves + 1);
        }
        forced
    }

    /// Follows every move that forces a target in the fewest moves, and every reply, as far as the first target.
    pub fn realize(&mut self, start: StateId) -> Realizations<'_> {
        self.tables.steps.clear();
        self.tables.steps.push(Step { state: start, previous: 0, moves: 0, is_end: false });
        let mut pending = vec![0];
        while let Some(previous) = pending.pop() {
            let Step { state, moves, .. } = self.tables.steps[previous as usize];
            let left = if self.graph.kind(state) == Kind::Player { self.fewest_moves(state) } else { None };
            for &next in self.graph.successors(state) {
                if left.is_none_or(|left| self.forces(next, left - 1)) {
                    let moves = moves + u8::from(left.is_some());
                    let step = Step { state: next, previous, moves, is_end: self.is_target(next) };
                    pending.extend(self.record(step).filter(|_| !step.is_end));
                }
            }
        }
        Realizations(&self.tables.steps)
    }

    /// Keeps a step if it is the longest way to its state so far, and returns its place.
    fn record(&mut self, step: Step) -> Option<u32> {
        let place = &mut self.tables.places[step.state.index()];
        // The first step is left alone: the start may also be an end.
        match self.tables.steps.get_mut(*place as usize).filter(|known| *place > 0 && known.state == step.state) {
            Some(known) if known.moves >= step.moves => return None,
            Some(known) => *known = step,
            None => {
                *place = self.tables.steps.len() as u32;
                self.tables.steps.push(step);
            }
        }
        Some(*place)
    }
}

impl Realizations<'_> {
    pub fn ends(&self) -> impl Iterator<Item = End> {
        self.0.iter().filter(|step| step.is_end).map(|step| End { state: step.state, moves: step.moves })
    }

    /// The end where `h` is highest, and of those the one that takes longest.
    pub fn worst(&self, h: impl Fn(StateId) -> f32) -> End {
        let worst = self.ends().max_by(|a, b| h(a.state).total_cmp(&h(b.state)).then(a.moves.cmp(&b.moves)));
        worst.unwrap_or(End { state: self.0[0].state, moves: 0 })
    }

    /// The states of the longest realization that stops at `end`, from the start.
    pub fn line_to(&self, end: StateId) -> Vec<StateId> {
        let last = self.0.iter().position(|step| step.is_end && step.state == end);
        let places = std::iter::successors(last, |&place| (place > 0).then(|| self.0[place].previous as usize));
        let mut line: Vec<StateId> = places.map(|place| self.0[place].state).collect();
        line.reverse();
        line
    }
}
