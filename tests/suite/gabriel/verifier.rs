//! The verifier, the learners and play, on random games.

use hindsight::gabriel::notation::{read_notebook, write_notebook};
use hindsight::gabriel::{
    Answers, Assessment, Ending, Game, Method, Notebook, Settings, Space, Strategy, Verdict, assess, learn,
};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::naive::{Naive, Part, Rule};
use super::random_game::{ORDERED, RandomGame, number};

fn random_rules(seed: u64) -> Vec<Rule> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let part = |random: &mut ChaCha8Rng, names: &[&'static str]| -> Part {
        match random.random_range(0..=ORDERED) {
            ORDERED if names.contains(&"=") => ("=", ORDERED, random.random_range(0..3)),
            attribute => (names.choose(random).unwrap(), attribute % ORDERED, random.random_range(0..5)),
        }
    };
    let subgoals = ["=", "decrease", "decrease", "increase", "not_increase", "not_increase", "not_decrease"];
    let rule = |_| {
        let conditions = (0..random.random_range(0..2)).map(|_| part(&mut random, &["=", "=<", ">="])).collect();
        let mut goal: Vec<Part> = (0..random.random_range(0..3)).map(|_| part(&mut random, &subgoals)).collect();
        if goal.is_empty() || random.random_bool(0.4) {
            goal.push(part(&mut random, &["minimise", "minimise", "maximise"]));
        }
        Rule { conditions, goal }
    };
    (0..1 + seed % 5).map(rule).collect()
}

fn verdict(space: &mut Space, strategy: &Strategy) -> Verdict {
    match assess(space, strategy, 0).unwrap() {
        Assessment::Proof(verdict) => verdict,
        Assessment::Samples(_) => panic!("a small game is listed"),
    }
}

fn winnable_games(count: u64, size: usize) -> impl Iterator<Item = (u64, RandomGame)> {
    let games = crate::learn::seeds(count).map(move |seed| (seed, RandomGame::new(seed, size)));
    games.filter(|(_, game)| game.space().graph().winnable().count() > 5)
}

#[test]
fn the_verifier_agrees_with_a_naive_one() {
    let (mut by_rules, mut endings) = (0, Vec::new());
    for (seed, game) in winnable_games(400, 40) {
        let naive = Naive { nodes: &game.0, depth: 1 + seed as u32 / 5 % 3, rules: &random_rules(seed) };
        let mut space = game.space();
        let strategy = read_notebook(&mut space, &naive.text(), Settings::default()).unwrap().strategy;
        let (verdict, lengths) = (verdict(&mut space, &strategy), naive.lengths());

        let mut unproved: Vec<usize> = verdict.unproved.iter().map(|&id| number(space.graph().state(id))).collect();
        unproved.sort_unstable();
        let proved: Vec<u32> = lengths.values().flatten().copied().collect();
        let found = (
            verdict.states,
            unproved,
            verdict.max_length,
            (verdict.mean_length * verdict.proved as f64).round() as u32,
        );
        let failed = lengths.iter().filter(|(_, length)| length.is_none()).map(|(&state, _)| state).collect();
        let expected = (lengths.len(), failed, *proved.iter().max().unwrap(), proved.iter().sum());
        assert_eq!(found, expected, "seed {seed}\n{}", naive.text());

        by_rules += verdict.proved - verdict.usage[0].states;
        endings.extend(verdict.failure.map(|failure| failure.ending));
    }
    assert!(by_rules > 500, "the rules proved only {by_rules} states, so little was compared");
    assert!([Ending::Loop, Ending::Lost, Ending::NoRule].iter().all(|ending| endings.contains(ending)));
}

#[test]
fn play_wins_from_every_proved_state_within_the_longest_length() {
    for (seed, game) in winnable_games(12, 60) {
        let mut space = game.space();
        let strategy =
            learn(&mut space, Settings { depth: Some(2), ..Settings::default() }, &Answers::default()).unwrap();
        let verdict = verdict(&mut space, &strategy);
        let proved: Vec<_> = space.graph().winnable().filter(|state| !verdict.unproved.contains(state)).collect();
        for state in proved {
            let start = space.graph().state(state).into();
            let mut game = Game::new(&mut space, strategy.clone(), Some(start)).unwrap();
            while game.ending(&space).is_none() {
                let choice = game.automatic(&mut space).unwrap();
                game.play(&mut space, &choice).unwrap();
            }
            assert_eq!(game.ending(&space), Some(Ending::Solved), "seed {seed}");
            assert!(game.moves() <= verdict.max_length as usize, "seed {seed}");
        }
    }
}

#[test]
fn learning_gives_the_same_strategy_on_any_number_of_threads() {
    let game = RandomGame::new(3, 700);
    for method in [Method::Proved, Method::Paper] {
        let settings = Settings { method, depth: Some(2), ..Settings::default() };
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| learn(&mut game.space(), settings, &Answers::default()).unwrap())
        };
        let alone = on(1);
        assert!(!alone.rules.is_empty());
        assert_eq!(alone, on(3));
    }
}

#[test]
fn a_learned_strategy_reads_back_as_itself() {
    for (seed, game) in winnable_games(10, 60) {
        let (mut space, settings) =
            (game.space(), Settings { method: Method::Paper, depth: Some(1), ..Settings::default() });
        let answers = Answers::default();
        let notebook = Notebook { strategy: learn(&mut space, settings, &answers).unwrap(), settings, answers };
        let text = write_notebook(&mut space, &notebook);
        assert_eq!(read_notebook(&mut game.space(), &text, settings).unwrap(), notebook, "seed {seed}\n{text}");
    }
}
