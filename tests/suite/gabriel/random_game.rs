//! Seeded random games, written in Rust, with every awkward feature: draws, failures, dead ends and extra turns.

use std::ops::ControlFlow;
use std::sync::Arc;

use hindsight::gabriel::{Domain, Fault, Features, Found, Mistake, Move, Reading, Space, State, Status, Watch};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub const ATTRIBUTES: [&str; 4] = ["a", "b", "wide", "colour"];
pub const COLOURS: [&str; 3] = ["red", "green", "blue"];

/// The last attribute is discrete, and the others ordered.
pub const ORDERED: usize = 3;

#[derive(Clone)]
pub struct RandomGame(pub Arc<[Node]>);

pub struct Node {
    pub status: Status,
    pub next: Vec<usize>,
    pub values: [i64; 4],
}

impl RandomGame {
    /// Moves mostly lead to slightly lower numbers, and `a` follows the number, so there is something to learn.
    pub fn new(seed: u64, size: usize) -> RandomGame {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let two_players = !seed.is_multiple_of(3);
        let node = |number: usize| {
            let opponent_to_move = two_players && number % 2 == 1;
            let moves = if random.random_ratio(1, 30) {
                0
            } else {
                random.random_range(1..=if opponent_to_move { 2 } else { 4 })
            };
            let step = |_| {
                let next = (number + random.random_range(0..12)).saturating_sub(9).min(size - 2);
                let keeps_turn = random.random_ratio(1, 12);
                if two_players && (next % 2 == number % 2) != keeps_turn { next + 1 } else { next }
            };
            let next = (0..moves).map(step).collect();
            let (solved, failed) = (number < 4 || random.random_ratio(1, 60), random.random_ratio(1, 30));
            let values = [
                number as i64 / 6 + random.random_range(0..2),
                random.random_range(-1..3),
                100 * random.random_range(0..4),
                random.random_range(0..3),
            ];
            Node { status: Status { opponent_to_move, solved, failed }, next, values }
        };
        RandomGame((0..size).map(node).collect())
    }

    pub fn space(&self) -> Space {
        Space::explore(self.fork(), None, Watch::default()).unwrap()
    }

    fn node(&self, state: &[u8]) -> &Node {
        &self.0[number(state)]
    }
}

pub fn number(state: &[u8]) -> usize {
    usize::from_le_bytes(state.try_into().unwrap())
}

impl Domain for RandomGame {
    fn fork(&self) -> Box<dyn Domain> {
        Box::new(self.clone())
    }

    fn features(&self) -> Features {
        Features { enumerates: true, two_players: self.0[1].status.opponent_to_move, heuristic: false }
    }

    fn roots(&mut self, found: &mut dyn FnMut(&[u8]) -> ControlFlow<()>) -> Result<(), Fault> {
        _ = (0..self.0.len()).try_for_each(|number| found(&number.to_le_bytes()));
        Ok(())
    }

    fn successors(&mut self, state: &[u8], found: Found<'_>) -> Result<(), Fault> {
        _ = self.node(state).next.iter().try_for_each(|next| found(&next.to_le_bytes(), &next.to_le_bytes()));
        Ok(())
    }

    fn moves(&mut self, state: &[u8]) -> Result<Vec<Move>, Fault> {
        Ok(self
            .node(state)
            .next
            .iter()
            .map(|next| Move { name: next.to_string(), next: next.to_le_bytes().into() })
            .collect())
    }

    fn status(&mut self, state: &[u8]) -> Result<Status, Fault> {
        Ok(self.node(state).status)
    }

    fn attributes(&mut self, state: &[u8], found: &mut dyn FnMut(&str, Reading<'_>)) -> Result<(), Fault> {
        for (index, value) in self.node(state).values.into_iter().enumerate() {
            found(
                ATTRIBUTES[index],
                if index < ORDERED { Reading::Integer(value) } else { Reading::Atom(COLOURS[value as usize]) },
            );
        }
        Ok(())
    }

    fn write(&mut self, state: &[u8]) -> String {
        number(state).to_string()
    }

    fn read(&mut self, text: &str) -> Result<State, Mistake> {
        Ok(text.parse::<usize>().unwrap().to_le_bytes().into())
    }
}
