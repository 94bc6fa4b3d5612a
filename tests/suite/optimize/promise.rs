//! The promise on generated programs, for queries that are unlike the sample. `SEEDS=0..5000` tries more of them.

use hindsight::engine::Mode;
use hindsight::optimize::{Model, Order, optimize};

use super::generator::Generator;
use super::{assert_promise, engine, read};
use crate::learn::seeds;

fn holds_on_generated_programs(order: Order, mode: Mode) {
    let (seeds, mut changed_programs) = (seeds(60), 0);
    let model = if mode == Mode::Learn { Model::Matches } else { Model::Steps };
    for seed in seeds.clone() {
        let mut generator = Generator::new(seed);
        let mut source = engine(&generator.program());
        source.set_mode(mode);
        let sample = read(&mut source, &generator.sample());
        let optimization = optimize(&mut source, &sample, order, model, 70_000).unwrap();
        if optimization.report.changes.is_empty() {
            continue;
        }
        changed_programs += 1;
        let text = optimization.text(&mut source).unwrap();
        let (mut live, mut reloaded) = (source.fork(), engine(&text));
        optimization.apply(&mut live).unwrap();
        reloaded.set_mode(mode);
        for changed in [&live, &reloaded] {
            for _ in 0..20 {
                let query = generator.query(order == Order::Keep);
                assert_promise(&source, changed, &query, order, &format!("seed {seed}:\n{text}"));
            }
        }
    }
    println!("{changed_programs} of the programs {seeds:?} were changed");
    assert!(10 * changed_programs > seeds.count(), "only {changed_programs} programs were changed");
}

#[test]
fn every_query_keeps_its_answers_in_order_and_its_effects() {
    holds_on_generated_programs(Order::Keep, Mode::Prolog);
}

#[test]
fn in_any_order_every_query_keeps_its_set_of_answers_and_its_effects() {
    holds_on_generated_programs(Order::Any, Mode::Prolog);
}

#[test]
fn in_learn_mode_every_query_keeps_its_answers_in_order() {
    holds_on_generated_programs(Order::Keep, Mode::Learn);
}

#[test]
fn in_learn_mode_and_any_order_every_query_keeps_its_set_of_answers() {
    holds_on_generated_programs(Order::Any, Mode::Learn);
}
