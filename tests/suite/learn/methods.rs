//! The rival methods: what they achieve, the error rates of their tests, and the soundness of macro rules.

use hindsight::engine::{Engine, Limits, Options, Recording, Status};
use hindsight::learn::methods::race::{Outcome, Race, Test};
use hindsight::learn::methods::{Learned, Method, Settings};
use hindsight::learn::{Bench, Kind, Operational, Random, Tally, file, generalise, random};
use hindsight::term::{Atom, Term, Terms, variables};
use rand::RngExt;
use serde_json::Value;

use super::programs::Case;
use super::{Scratch, domain, query, seeds};

fn ratios(program: &str, workload: &str) -> impl Fn(&str) -> f64 + use<> {
    let (replies, _) = Scratch::with(&[]).replies(program, &[&format!(":compare {workload} --trials 40")]);
    let methods: Vec<Value> = replies[0]["methods"].as_array().unwrap().clone();
    move |name| methods.iter().find(|it| it["method"] == name).unwrap()["ratio"].as_f64().unwrap()
}

#[test]
fn only_keeping_everything_does_harm_where_no_control_rule_can_help() {
    let ratio = ratios("example:artificial1", "example:artificial1");
    assert!(ratio("keep-all") > 1.0);
    assert_eq!(["stop-at-min", "prodigy", "composer", "palo"].map(ratio), [1.0; 4]);
}

#[test]
fn every_filter_helps_where_file_order_suits_the_queries_badly() {
    let ratio = ratios("example:artificial5", "example:artificial5-skewed");
    for method in ["keep-all", "stop-at-min", "prodigy", "composer", "palo"] {
        assert!(ratio(method) < 0.9, "{method}: {}", ratio(method));
    }
}

const DELTA: f64 = 0.1;
const OWN_COST: u64 = 1000;

/// The share of races that end as `is_wrong` says. Each of five rivals gains `mean` on average, give or take `noise`.
fn error_rate(test: Test, mean: i64, noise: fn(&mut Random) -> i64, is_wrong: fn(Outcome) -> bool) -> f64 {
    let random = &mut random(1, 0);
    // Many more examples than samples, so that sampling in passes is no help.
    let rival = |_| {
        let mut gains: Vec<i64> = (0..20_000).map(|_| noise(random)).collect();
        let excess: i64 = gains.iter().sum();
        gains[..excess.unsigned_abs() as usize].iter_mut().for_each(|gain| *gain -= excess.signum());
        gains.into_iter().map(|gain| (OWN_COST as i64 - mean - gain) as u64).collect()
    };
    let (rivals, population): (Vec<Vec<u64>>, Vec<usize>) = ((0..5).map(rival).collect(), (0..20_000).collect());
    let race =
        Race { own: &[OWN_COST; 20_000], rivals: &rivals, population: &population, min_samples: 30, max_samples: 3000 };
    let wrong = seeds(200).filter(|_| is_wrong(race.run(test, random, || Ok(())).unwrap().outcome));
    wrong.count() as f64 / seeds(200).count() as f64
}

const EVEN: fn(&mut Random) -> i64 = |random| random.random_range(-40..=40);
/// Mostly a small gain, and now and then a large loss.
const LOPSIDED: fn(&mut Random) -> i64 = |random| if random.random_bool(0.2) { -40 } else { 10 };

#[test]
fn both_tests_seldom_adopt_a_rival_that_gains_nothing() {
    for test in [Test::Nadas { delta: DELTA }, Test::Hoeffding { delta: DELTA, epsilon: 1.0 }] {
        for noise in [EVEN, LOPSIDED] {
            let rate = error_rate(test, 0, noise, |outcome| matches!(outcome, Outcome::Better(_)));
            println!("{test:?} adopts in {rate}");
            assert!(rate <= DELTA, "{test:?}: {rate}");
        }
    }
}

#[test]
fn both_tests_seldom_miss_a_rival_that_gains_enough() {
    for test in [Test::Nadas { delta: DELTA }, Test::Hoeffding { delta: DELTA, epsilon: 5.0 }] {
        for noise in [EVEN, LOPSIDED] {
            let rate = error_rate(test, 6, noise, |outcome| !matches!(outcome, Outcome::Better(_)));
            println!("{test:?} misses in {rate}");
            assert!(rate <= DELTA, "{test:?}: {rate}");
        }
    }
}

#[test]
fn whole_climbs_seldom_end_dearer_than_they_began() {
    for (workload, method) in
        ["artificial3", "artificial5"].into_iter().flat_map(|it| [(it, Method::Composer), (it, Method::Palo)])
    {
        let (mut engine, queries) = domain(workload);
        let (mut bench, all) = (Bench::new(&mut engine), Tally::of(&queries));
        let before = bench.score(&[], &all).unwrap().matches;
        let is_worse = |&seed: &u64| {
            let mut learned = Learned::default();
            method
                .learner(Kind::General, &Settings::DEFAULT, random(seed, 0))
                .train(&mut bench, &queries, &mut learned)
                .unwrap();
            learned.score(&mut bench, &all).unwrap().matches > before
        };
        assert!(seeds(20).filter(is_worse).count() as f64 <= Settings::DEFAULT.delta * seeds(20).count() as f64);
    }
}

#[test]
fn the_cup_gives_the_rule_of_the_paper() {
    let lines = [
        ":macro (cup obj1)",
        ":macro --operational stable,liftable/1,concavity,part_of cup(obj1)",
        ":macro (light obj1)",
    ];
    let (replies, _) = Scratch::with(&[]).replies("example:cup", &lines);
    let rule = |at: usize| replies[at]["rule"].as_str().unwrap().split_whitespace().collect::<String>();
    assert_eq!(
        rule(0),
        "cup(A):-bottom(B),part_of(B,A),flat(B),handle(C),part_of(C,A),light(A),concavity(D),part_of(D,A),upward_pointing(D)."
    );
    assert_eq!(rule(1), "cup(A):-stable(A),liftable(A),concavity(c1),part_of(c1,A).");
    assert_eq!(replies[2]["status"], "error");
}

#[test]
fn a_macro_rule_unfolds_nothing_that_would_change_its_meaning() {
    let program = "
        top(X) :- sign(X, S), \\+ odd(Y), pick(Y), S = plus.   sign(X, plus) :- X > 0, !.   sign(_, minus) :- true, true.
        pick(b) :- e(b).   odd(_) :- fail.   e(b).
        either(X) :- ( pick(X) ; e(X) ), pick(X).";
    let (replies, _) = Scratch::with(&[("p.pl", program)])
        .replies("p.pl", &[":macro top(1)", ":macro either(b)", ":macro sign(1, S)"]);
    let rule = |at: usize| replies[at]["rule"].as_str().unwrap().split_whitespace().collect::<String>();
    assert_eq!(rule(0), "top(A):-sign(A,B),\\+odd(C),pick(C),B=plus.");
    assert_eq!(rule(1), "either(A):-(pick(A);e(A)),pick(A).");
    assert_eq!(replies[2]["status"], "error");
}

/// Whether the program and the body of `rule` prove its head, with a new constant for each variable. The search is by
/// iterative deepening, in a meta-interpreter, so it shares nothing with the unfolding.
fn is_entailed(case: &Case, rule: &Term, engine: &mut Engine) -> bool {
    let ground = engine.machine_mut().tentatively(|machine| {
        let rule = machine.heap.load(rule.cells());
        for (number, variable) in variables(&machine.heap, rule).into_iter().enumerate() {
            let constant = machine.atoms.intern(&format!("k{number}"));
            machine.bind(variable, constant.into());
        }
        let rule = if machine.heap.matching::<2>(rule, Atom::NECK).is_some() {
            rule
        } else {
            machine.heap.compound(Atom::NECK, &[rule, Atom::TRUE.into()])
        };
        Term::new(&machine.heap, rule)
    });
    let clauses = case
        .reference
        .program
        .iter()
        .map(|it| format!("given(({it}{})).\n", if it.body.is_empty() { " :- true" } else { "" }));
    let prover = "
        entailed((Head :- Body)) :- between(1, 12, Depth), holds(Head, Body, Depth).
        holds(true, _, _) :- !.
        holds((A, B), Facts, Depth) :- !, holds(A, Facts, Depth), holds(B, Facts, Depth).
        holds(Goal, Facts, _) :- among(Goal, Facts).
        holds(Goal, Facts, Depth) :- Depth > 0, Less is Depth - 1, given((Goal :- Body)), holds(Body, Facts, Less).
        among(Goal, (First, Rest)) :- !, ( Goal = First ; among(Goal, Rest) ).
        among(Goal, Goal).\n";
    let mut prover = super::engine("prover.pl", &(prover.to_owned() + &clauses.collect::<String>()));
    prover.set_limits(Limits { budget: 200_000_000, ..Limits::default() });
    let question = query(&mut prover, &format!("once(entailed(({})))", file::spell(&ground, engine)));
    matches!(prover.prove(&question, Recording::Off).0, Status::Proved)
}

#[test]
fn every_macro_rule_is_entailed_by_its_program() {
    let mut unfolded = 0;
    for seed in seeds(300) {
        let mut case = Case::new(seed, false);
        case.reference.depth = case.reference.depth.min(6);
        let mut engine = case.engine(Options::default());
        let predicates = engine.summaries();
        let chosen: Vec<_> = predicates.iter().map(|it| it.functor).filter(|_| case.random.random_bool(0.3)).collect();
        let criterion = Operational::new(&predicates, (seed % 3 > 0).then_some(&chosen));
        for _ in 0..6 {
            let asked = query(&mut engine, &case.goal(0.4).to_string());
            let is_proved = matches!(engine.prove(&asked, Recording::Proof).0, Status::Proved);
            if let (true, Ok(rule)) = (is_proved, generalise(&mut engine, &asked, &criterion)) {
                unfolded += usize::from(!engine.has_clause(&rule));
                assert!(
                    is_entailed(&case, &rule, &mut engine),
                    "{} from\n{}",
                    file::spell(&rule, &engine),
                    case.program()
                );
            }
        }
    }
    assert!(unfolded > 60, "{unfolded}");
}
