//! The learning commands as a person uses them, and what they do with bad input.

use hindsight::error::Stop;
use hindsight::learn::methods::{Method, Settings};
use hindsight::learn::{
    Axis, Bench, Crew, Experiment, Kind, Sampling, Store, Tally, curves, random, stop_at_min, utilities,
};
use serde_json::{Value, json};

use super::{Scratch, domain};

const PROGRAM: &str = "p(X) :- a(X).\np(X) :- b(X).\na(1).\nb(2).\nb('it''s \"odd\"\\n').\nb('$VAR'(1)).\nb([1.5, \"text\", - 1, (x :- y)]).\n";

fn message(reply: &Value) -> &str {
    assert_eq!(reply["status"], "error", "{reply}");
    reply["message"].as_str().unwrap()
}

#[test]
fn a_saved_store_loads_back_whatever_its_terms() {
    let queries = "p(2). p('it''s \"odd\"\\n'). p('$VAR'(_)). p([_|_]).";
    let scratch = Scratch::with(&[("p.pl", PROGRAM), ("q.pl", queries)]);
    let lines = [":learn --kind specific --from q.pl", ":rules --save r.pl", ":rules --clear", ":rules --load r.pl"];
    let (replies, _) = scratch.replies("p.pl", &lines);
    assert_eq!((&replies[0]["rules"], &replies[2]["rules"]), (&json!(4), &json!([])));
    assert_eq!(replies[1]["rules"], replies[3]["rules"]);
    assert!(scratch.read("r.pl").starts_with("hindsight_rules(1).\ncontrol_rule(p(2), (p(A)"));
}

#[test]
fn control_rules_follow_their_rule_through_edits_and_report_its_loss() {
    let scratch = Scratch::with(&[("p.pl", PROGRAM)]);
    let rewrite = |text: &str| format!("open('p.pl', write, S), format(S, \"{text}\", []), close(S).");
    let (moved, lost) =
        (rewrite("p(Z) :- c(Z). p(Z) :- a(Z). p(Y) :- b(Y). a(1). b(2). c(3)."), rewrite("p(Z) :- a(Z). a(1)."));
    let lines =
        [":learn p(2)", &moved, ":reload", "p(X).", &lost, ":reload", "p(X).", ":rules", &moved, ":reload", "p(X)."];
    let (replies, errors) = scratch.replies("p.pl", &lines);
    let answers =
        [3, 6, 10].map(|at| (replies[at]["bindings"]["X"].as_str().unwrap(), replies[at]["matches"].as_u64().unwrap()));
    assert_eq!(answers, [("2", 3), ("1", 2), ("2", 3)]);
    assert_eq!((&replies[7]["rules"], replies[7]["missing"].as_array().unwrap().len()), (&json!([]), 1));
    assert_eq!(errors.matches("whose database rule is not in the program").count(), 1, "{errors}");
}

#[test]
fn a_bad_rule_file_or_target_is_refused_and_changes_nothing() {
    let flawed =
        "hindsight_rules(1).\ncontrol_rule(q(_), (p(X) :- a(X)), 1).\ncontrol_rule(p(_), (p(X) :- a(X)), -1).\nx(.\n";
    let scratch = Scratch::with(&[("p.pl", PROGRAM), ("new.pl", "hindsight_rules(2).\n"), ("flawed.pl", flawed)]);
    let commands =
        ["--load new.pl", "--load p.pl", "--load flawed.pl", "--load none.pl", "--save ./p.pl", "--save no/r.pl"];
    let commands = commands.map(|options| format!(":rules {options}"));
    let lines: Vec<&str> =
        [":learn p(2)"].into_iter().chain(commands.iter().map(String::as_str)).chain([":rules"]).collect();
    let (replies, errors) = scratch.replies("p.pl", &lines);
    let reasons = [
        "version 2",
        "not a file of control rules",
        "flawed.pl:2:1",
        "no such file",
        "will not overwrite",
        "cannot write",
    ];
    reasons.iter().zip(&replies[1..]).for_each(|(reason, reply)| assert!(message(reply).contains(reason), "{reply}"));
    assert!(errors.contains("flawed.pl:3") && errors.contains("flawed.pl:4"), "{errors}");
    assert_eq!((replies[7]["rules"].as_array().unwrap().len(), scratch.read("p.pl")), (1, PROGRAM.to_owned()));
}

#[test]
fn rules_says_why_each_predicate_is_pinned() {
    let program = ":- pinned(fixed/0).  fixed :- e.  cuts :- early, !, late.  talks :- write(x).  not_so :- \\+ denied.
        early :- below.  below :- e.  late :- e.  denied :- e.  mapped(_) :- e.  maps :- maplist(mapped, [1]).  e.
        :- table known/0.  known :- e.  counts :- aggregate_all(count, counted, _).  counted :- e.";
    let (replies, _) = Scratch::with(&[("p.pl", program)]).replies("p.pl", &[":rules"]);
    let pins = replies[0]["pinned"].as_array().unwrap();
    let expected = [
        ("fixed/0", "declared"),
        ("cuts/0", "a cut in its own"),
        ("talks/0", "side effect"),
        ("known/0", "tabled"),
        ("counted/0", "where counts/0"),
        ("early/0", "where cuts/0"),
        ("below/0", "where cuts/0"),
        ("denied/0", "where not_so/0"),
    ];
    assert_eq!(pins.len(), expected.len(), "{pins:?}");
    for (name, reason) in expected {
        assert!(
            pins.iter().any(|pin| pin["predicate"] == name && pin["reason"].as_str().unwrap().contains(reason)),
            "{name}"
        );
    }
}

#[test]
fn rules_shows_what_each_costs_and_saves() {
    let program = "p(X) :- a(X).  p(X) :- b(X).  top(X) :- p(X).  a(1). a(2). a(3).  b(4).";
    let scratch = Scratch::with(&[("p.pl", program), ("q.pl", "top(4). top(4). top(1).")]);
    let (replies, _) = scratch.replies("p.pl", &[":learn top(4)", ":rules --utility q.pl"]);
    assert_eq!(replies[1]["rules"][0]["utility"], json!({ "cost": 3, "applied": 3, "saving": 0, "net": -3 }));
    assert_eq!(replies[1]["rules"][1]["utility"], json!({ "cost": 3, "applied": 3, "saving": 6, "net": 3 }));
}

#[test]
fn trials_refuse_what_they_cannot_run_and_say_why() {
    let files = [
        ("p.pl", PROGRAM),
        ("empty.pl", "% none\n"),
        ("loud.pl", "p(1). p(X), print(X)."),
        ("q.pl", "p(1). p(2). p(2)."),
    ];
    let refusals = [
        (":curve empty.pl", "holds no queries"),
        (":curve loud.pl", "print/1, which has a side effect"),
        (":compare q.pl --test-from loud.pl", "side effect"),
        (":stop-at-min loud.pl", "side effect"),
        (":learn --method palo --from loud.pl", "side effect"),
        (":rules --utility loud.pl", "side effect"),
        (":curve q.pl --disjoint --train 3", "takes 4 queries from q.pl, which holds 3"),
        (":curve q.pl --trials 0", "--trials"),
        (":curve q.pl --trials 10000001", "1..=10000000"),
        (":curve q.pl --out plot.png", ".svg or .csv"),
        (":curve q.pl --by rules --method palo", "--by rules"),
        (":compare q.pl --delta 1", "between 0 and 1"),
        (":macro --operational c p(1)", "no predicate c"),
        (":macro p(7)", "fails"),
    ];
    let (replies, _) = Scratch::with(&files).replies("p.pl", &refusals.map(|refusal| refusal.0));
    for ((line, reason), reply) in refusals.iter().zip(&replies) {
        assert!(message(reply).contains(reason) && reply["output"] == "", "{line}: {reply}");
    }
}

#[test]
fn unproved_queries_are_counted_and_shown() {
    let scratch = Scratch::with(&[("p.pl", "up(X) :- up(s(X)).  a(1)."), ("q.pl", "up(0). up(0). up(0).")]);
    let lines =
        [":set depth 20", ":curve q.pl --trials 4", ":compare q.pl --trials 4", ":learn a(2)", ":learn --from q.pl"];
    let (replies, errors) = scratch.replies("p.pl", &lines);
    assert_eq!(
        (&replies[1]["curves"][0]["matches"], &replies[1]["curves"][0]["unproved"]),
        (&json!([20., 20., 20.]), &json!(4))
    );
    assert!(replies[2]["methods"].as_array().unwrap().iter().all(|it| it["unproved"] == 4 && it["ratio"] == 1.0));
    assert!(replies[3..].iter().all(|reply| reply["status"] == "ok" && reply["rules"] == 0));
    for said in ["3 of the 3 queries in q.pl are not proved", "depth limit of 20", "nothing to reorder"] {
        assert!(errors.contains(said), "{errors}");
    }
}

#[test]
fn measuring_leaves_the_store_and_the_mode_as_they_were() {
    let scratch = Scratch::with(&[("p.pl", PROGRAM), ("q.pl", "p(1). p(1). p(1).")]);
    let measures =
        [":curve q.pl", ":compare q.pl --trials 2", ":macro p(1)", ":rules --utility q.pl", ":learn p(X), X > a"];
    let lines = [&[":learn p(2)", ":mode prolog", ":rules"], &measures[..], &[":rules", "p(X)."]].concat();
    let (replies, _) = scratch.replies("p.pl", &lines);
    assert_eq!(replies[2], replies[8]);
    assert_eq!((&replies[9]["bindings"]["X"], replies[9].get("matches")), (&json!("1"), None));
}

#[test]
fn an_interrupt_stops_the_trials_and_leaves_the_store() {
    let (mut engine, queries) = domain("artificial4");
    let mut store = Store::default();
    store.add_all(Bench::new(&mut engine).study(&[], &queries[0], Kind::General).unwrap().rules, Kind::General);
    engine.set_store(&store);
    let (interrupter, pool) = (engine.interrupter(), rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let sampling = Sampling::of(&queries);
    let experiment = Experiment { sampling, trials: u64::MAX, seed: 0, start: &store, settings: &Settings::DEFAULT };
    let crew = Crew { engine: &engine, pool: &pool, tick: &|| interrupter.interrupt() };
    assert_eq!(curves(&experiment, &[(Method::KeepAll, Kind::Lgg)], Axis::Examples, crew).err(), Some(Stop::Interrupt));
    let stopped = stop_at_min(&mut Bench::new(&mut engine), &store, &queries, None, Kind::General, &mut random(0, 0));
    assert_eq!((stopped.err(), Store::of(&engine)), (Some(Stop::Interrupt), store));
}

#[test]
fn learned_macro_rules_are_tried_first_until_a_reload() {
    let ask = "(cup obj1)";
    let lines = [":learn --method macro --from example:cup", ask, ":load example:cup", ask];
    let (replies, _) = Scratch::with(&[]).replies("example:cup", &lines);
    assert_eq!([&replies[1]["matches"], &replies[3]["matches"]], [13, 17]);
}

#[test]
fn a_file_name_stays_text_in_a_plot() {
    let name = "<b>&\u{1}\u{ffff}.pl";
    let scratch = Scratch::with(&[("p.pl", PROGRAM), (name, "p(1). p(2). p(2).")]);
    scratch
        .replies("p.pl", &[&format!(":curve {name} --out a.svg"), &format!(":compare {name} --trials 2 --out b.svg")]);
    assert!(["a.svg", "b.svg"].iter().all(|name| scratch.read(name).contains("&lt;b&gt;&amp;\u{fffd}\u{fffd}.pl")));
}

#[test]
fn a_table_holds_only_numbers_and_our_own_words_so_no_cell_is_a_formula() {
    let (program, queries) =
        ("'=1+1'(X) :- a(X). '=1+1'(X) :- b(X). a('@x'). b('-2,\"').", "'=1+1'('@x'). '=1+1'('-2,\"').");
    let scratch = Scratch::with(&[("p.pl", program), ("=cmd,q.pl", queries)]);
    let lines = [":curve =cmd,q.pl --kind general,specific --out a.csv", ":compare =cmd,q.pl --trials 2 --out b.csv"];
    scratch.replies("p.pl", &lines);
    let words: Vec<&str> =
        Method::ALL.iter().map(|it| it.name()).chain(Kind::ALL.map(Kind::name)).chain([""]).collect();
    for (name, rows) in [("a.csv", 4), ("b.csv", Method::ALL.len())] {
        let records: Vec<_> =
            csv::Reader::from_reader(scratch.read(name).as_bytes()).records().map(Result::unwrap).collect();
        let is_inert = |cell: &str| words.contains(&cell) || cell.parse::<f64>().is_ok_and(|number| number >= 0.0);
        assert!(records.len() == rows && records.iter().flatten().all(is_inert), "{records:?}");
    }
}

#[test]
fn learning_a_file_gives_the_store_that_learning_each_query_does() {
    let (mut engine, queries) = domain("sentence");
    for kind in Kind::ALL {
        let (mut whole, mut stepwise, mut bench) = (Store::default(), Store::default(), Bench::new(&mut engine));
        bench.train(&mut whole, &queries, kind, |_, _| ()).unwrap();
        let mut matches = 0;
        for query in &queries {
            bench.engine.set_store(&[]);
            let lesson = bench.study(&stepwise, query, kind).unwrap();
            matches += lesson.matches;
            stepwise.add_all(lesson.rules, kind);
        }
        assert_eq!((whole, bench.spent), (stepwise, 2 * matches), "{kind:?}");
    }
}

#[test]
fn the_net_gain_of_a_rule_is_what_the_queries_take_more_without_it() {
    let (mut engine, queries) = domain("artificial4");
    let (mut store, mut bench, tally) = (Store::default(), Bench::new(&mut engine), Tally::of(&queries));
    bench.train(&mut store, &queries, Kind::Specific, |_, _| ()).unwrap();
    let with = bench.score(&store, &tally).unwrap().matches as i64;
    for (place, utility) in utilities(&mut bench, &store, &tally).unwrap().into_iter().enumerate() {
        assert_eq!(utility.net, bench.score(&store.without(place), &tally).unwrap().matches as i64 - with);
    }
}

#[test]
fn domain_counts_alternatives_by_name() {
    let (replies, _) = Scratch::with(&[]).replies("example:artificial2", &[":domain"]);
    assert_eq!([&replies[0]["rules"], &replies[0]["rules_with_alternatives"]], [24, 6]);
    assert_eq!(replies[0]["clusters"][0], json!({ "name": "ancestor", "rules": 2 }));
    assert_eq!(replies[0]["recursive"], json!(["married/2", "ancestor/2"]));
}
