//! Learning curves, and stopping at their minimum.

use hindsight::learn::methods::{Method, Settings};
use hindsight::learn::{
    Axis, Bench, Crew, Experiment, Fit, Kind, Minimum, Sampling, Store, Tally, curves, random, stop_at_min,
};

use super::{Scratch, domain, seeds};

/// The means of another implementation over 1,000 trials, after 0, 1, 2, 4, 8 and all examples.
const TABLE: &[(&str, [f64; 6])] = &[
    ("artificial1", [727., 745., 754., 762., 766., 768.]),
    ("artificial2", [786., 835., 860., 921., 976., 1008.]),
    ("artificial3", [609., 677., 709., 759., 767., 748.]),
    ("sentence", [402., 448., 462., 477., 489., 495.]),
    ("artificial4", [732., 761., 788., 826., 876., 964.]),
    ("blocks15", [198., 208., 208., 208., 208., 208.]),
    ("blocks30", [1383., 1413., 1415., 1443., 1516., 1634.]),
    ("artificial5", [576., 644., 625., 642., 656., 658.]),
    ("artificial4-skewed", [1604., 792., 644., 588., 583., 586.]),
    ("artificial5-skewed", [1026., 618., 626., 534., 486., 477.]),
];

#[test]
fn curves_are_within_eight_percent_of_another_implementation() {
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    for (name, expected) in TABLE {
        let (engine, queries) = domain(name);
        let (sampling, start) = (Sampling::of(&queries), Store::default());
        let experiment = Experiment { sampling, trials: 600, seed: 0, start: &start, settings: &Settings::DEFAULT };
        let crew = Crew { engine: &engine, pool: &pool, tick: &|| () };
        let curve = curves(&experiment, &[(Method::KeepAll, Kind::General)], Axis::Examples, crew).unwrap().remove(0);
        for (examples, expected) in [0, 1, 2, 4, 8, sampling.train].into_iter().zip(expected) {
            let mean = curve.points[examples].mean;
            assert!((mean / expected - 1.0).abs() < 0.08, "{name} after {examples}: {mean}");
        }
    }
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let lines = [
        ":curve example:artificial5 --trials 30 --kind general,lgg --open 1 --out a.svg",
        ":curve example:artificial5 --trials 30 --by rules --disjoint --out b.csv",
        ":compare example:artificial5-skewed --trials 6 --out c.csv",
    ];
    let outputs = [["1", "3"], ["2", "3"], ["5", "3"], ["2", "4"]].map(|[threads, seed]| {
        let scratch = Scratch::with(&[]);
        let (output, _) = scratch.run(&["--threads", threads, "--seed", seed, "example:artificial5"], &lines);
        [output, scratch.read("a.svg"), scratch.read("b.csv"), scratch.read("c.csv")]
    });
    assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2]);
    assert!(outputs[0].iter().zip(&outputs[3]).all(|(one, other)| one != other));
}

#[test]
fn a_disjoint_sample_of_the_whole_file_is_the_whole_file() {
    let (mut engine, queries) = domain("sentence");
    let total = Bench::new(&mut engine).score(&[], &Tally::of(&queries)).unwrap().matches as f64;
    let line = ":curve example:sentence --disjoint --train 0 --test 28 --trials 5";
    let (replies, _) = Scratch::with(&[]).replies("example:sentence", &[line]);
    assert_eq!(["matches", "low", "high"].map(|key| replies[0]["curves"][0][key][0].as_f64()), [Some(total); 3]);
}

#[test]
fn by_rules_adds_one_rule_at_a_time() {
    let (replies, _) = Scratch::with(&[]).replies("example:cup", &[":curve example:cup --by rules --trials 2"]);
    assert_eq!(replies[0]["curves"][0]["matches"], serde_json::json!([17., 18., 19., 20., 21., 22.]));
}

fn minima(workload: &str) -> Vec<Minimum> {
    let (mut engine, queries) = domain(workload);
    let mut bench = Bench::new(&mut engine);
    let run = |seed| {
        let minimum =
            stop_at_min(&mut bench, &Store::default(), &queries, None, Kind::General, &mut random(seed, 0)).unwrap();
        assert_eq!(bench.score(&minimum.store, &Tally::of(&queries)).unwrap(), minimum.after);
        minimum
    };
    seeds(50).map(run).collect()
}

#[test]
fn stopping_at_the_minimum_never_leaves_a_domain_worse() {
    for (name, _) in TABLE {
        assert!(minima(name).iter().all(|it| it.after.matches < it.before.matches || it.store.is_empty()), "{name}");
    }
}

#[test]
fn it_keeps_nothing_where_nothing_can_help_and_gains_much_where_much_can() {
    assert!(minima("artificial1").iter().all(|minimum| minimum.store.is_empty()));
    for (seed, minimum) in minima("artificial4-skewed").iter().enumerate() {
        assert!(minimum.after.matches as f64 <= 0.6 * minimum.before.matches as f64, "seed {seed}: {minimum:?}");
    }
}

#[test]
fn it_stops_early_once_the_curve_has_turned_upward() {
    assert!(minima("artificial2").iter().any(|minimum| minimum.costs.len() <= minimum.split.0));
}

#[test]
fn it_drops_a_harmful_store_that_it_finds() {
    let lines = [":learn --from example:artificial1", ":stop-at-min example:artificial1", ":rules"];
    let (replies, _) = Scratch::with(&[]).replies("example:artificial1", &lines);
    assert!(replies[1]["matches_after"].as_u64() < replies[1]["matches_before"].as_u64());
    assert_eq!(replies[2]["rules"], serde_json::json!([]));
}

#[test]
fn the_fit_finds_the_dip_of_a_curve_of_its_own_shape() {
    let cost = |examples: f64| 900.0 + 400.0 * (-0.6 * examples).exp() - 500.0 * (-0.07 * examples).exp();
    let fit = Fit::to(&(0..20).map(|examples| cost(examples.into())).collect::<Vec<_>>()).unwrap();
    assert_eq!(fit.minimum(), 4);
    assert!((0..20).map(f64::from).all(|examples| (fit.at(examples) / cost(examples) - 1.0).abs() < 0.02));
}
