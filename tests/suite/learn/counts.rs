//! The retriever: its counts, its answers, its pins and its limits.

use std::collections::HashSet;

use hindsight::engine::{Engine, Execution, Limits, Options, Recording, Status};
use hindsight::error::Stop;
use hindsight::learn::{Bench, Kind, Query, Store, file};
use hindsight::load::Text;
use hindsight::term::{Term, Terms, is_acyclic};
use serde_json::{Value, json};

use super::programs::Case;
use super::reference::End;
use super::{Scratch, engine, example, query, seeds};

#[test]
fn worked_cases_have_their_exact_counts() {
    for line in include_str!("matches.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let texts = |key: &str| case[key].as_array().into_iter().flatten().map(|it| it.as_str().unwrap());
        let program = case["program"].as_str().unwrap_or_else(|| example(case["domain"].as_str().unwrap()));
        let store = format!("hindsight_rules(1).\n{}\n", texts("store").collect::<Vec<_>>().join("\n"));
        let settings = case["settings"].as_object().into_iter().flatten();
        let mut lines: Vec<String> = settings.map(|(key, value)| format!(":set {key} {value}")).collect();
        lines.push(":rules --load store.pl".into());
        lines.extend(texts("train").map(|query| format!(":learn --kind {} {query}", case["kind"].as_str().unwrap())));
        lines.extend([case["query"].as_str().unwrap().into(), ":rules".into()]);

        let scratch = Scratch::with(&[("program.sexp", program), ("store.pl", &store)]);
        let (replies, _) = scratch.replies("program.sexp", &lines.iter().map(String::as_str).collect::<Vec<_>>());
        let [.., answer, listing] = &replies[..] else { unreachable!() };
        let bindings = answer.get("bindings").cloned().unwrap_or(json!({}));
        let got = json!({ "status": answer["status"], "matches": answer["matches"], "bindings": bindings });
        let mut weights: Vec<_> = listing["rules"].as_array().unwrap().iter().map(|it| it["weight"].as_u64()).collect();
        weights.sort();
        assert_eq!((&got, &json!(weights)), (&case["expect"], &case["weights"]), "{}", case["name"]);
    }
}

fn end_of(status: &Status) -> End {
    match status {
        Status::Proved => End::Proved,
        Status::Failed => End::Failed,
        Status::Stopped(Stop::Depth) => End::Depth,
        Status::Stopped(Stop::Budget) => End::Budget,
        other => panic!("{other:?}"),
    }
}

/// Returns how each query that was compared ended.
fn compare_with_the_reference(seed: u64, has_control: bool) -> Vec<End> {
    let (mut case, kind, mut ends) = (Case::new(seed, has_control), Kind::ALL[seed as usize % 4], Vec::new());
    let execution = if seed % 50 == 7 { Execution::Native } else { Execution::Checked };
    let mut engine = case.engine(Options { execution, collect_always: seed.is_multiple_of(5), ..Options::default() });
    let mut store = Store::of(&engine);
    let mut bench = Bench::new(&mut engine);
    for _ in 0..10 {
        let goal = case.goal(0.5);
        let context = format!("seed {seed}, {kind:?}, {goal} in\n{}{}", case.program(), case.store());
        let expected = case.reference.learn(&goal, kind);
        if expected.end == End::Unfit {
            continue;
        }
        let asked = query(bench.engine, &goal.to_string());
        bench.forget();
        let lesson = bench.study(&store, &asked, kind).unwrap();
        assert_eq!((end_of(&lesson.status), lesson.matches), (expected.end, expected.matches), "{context}");
        if expected.end == End::Proved {
            let (got, wanted) = (answer(bench.engine), query(bench.engine, &expected.answer.to_string()));
            assert_eq!(got, instance(&asked, &wanted, bench.engine), "{context}");
        }
        store.add_all(lesson.rules, kind);
        assert_eq!(store, file::read(&Text::new("store.pl", &case.store()), bench.engine).unwrap(), "{context}");
        ends.push(expected.end);
    }
    ends
}

/// The values of the open query's variables.
fn answer(engine: &Engine) -> Term {
    let answers = engine.answers().unwrap();
    let mut heap = hindsight::term::Heap::default();
    heap.load(answers.cells());
    let values = heap.list(answers.bindings().into_iter().map(|binding| binding.0));
    Term::new(&heap, values)
}

/// The values that the variables of `general` have in `specific`.
fn instance(general: &Query, specific: &Query, engine: &mut Engine) -> Term {
    engine.machine_mut().tentatively(|machine| {
        let [(general_base, left), (_, right)] = [general, specific].map(|query| {
            let base = machine.heap.len();
            machine.heap.load(query.cells());
            (base, query.term().shifted(base))
        });
        assert!(machine.unify(left, right));
        let values = machine.heap.list(general.variables().into_iter().map(|it| it.0.shifted(general_base)));
        Term::new(&machine.heap, values)
    })
}

fn agrees_with_the_reference(has_control: bool) {
    let work = move || seeds(300).flat_map(|seed| compare_with_the_reference(seed, has_control)).collect::<Vec<End>>();
    let ends = std::thread::Builder::new().stack_size(256 << 20).spawn(work).unwrap().join().unwrap();
    for end in [End::Proved, End::Failed, End::Depth, End::Budget] {
        assert!(ends.iter().filter(|&&it| it == end).count() > 100, "few queries end as {end:?}");
    }
}

#[test]
fn counts_answers_and_stores_agree_with_a_naive_retriever() {
    agrees_with_the_reference(false);
}

#[test]
fn they_agree_under_cuts_and_negation_too() {
    agrees_with_the_reference(true);
}

/// Every answer, unless the search ends at a limit or builds a cyclic term.
fn all_answers(engine: &mut Engine, query: &Query) -> Option<HashSet<Term>> {
    let mut found = HashSet::new();
    engine.ask(query, Recording::Off);
    loop {
        match engine.next_answer() {
            Status::Proved => found.insert(Some(answer(engine)).filter(|it| is_acyclic(it.cells(), it.root()))?),
            Status::Failed => return Some(found),
            _ => return None,
        };
    }
}

#[test]
fn any_store_gives_the_same_set_of_answers_as_none() {
    for has_control in [false, true] {
        let mut with_answers = 0;
        for seed in seeds(400) {
            let mut case = Case::new(seed, has_control);
            let mut engine = case.engine(Options::default());
            let store = Store::of(&engine);
            for _ in 0..6 {
                let goal = case.goal(0.8);
                let asked = query(&mut engine, &goal.to_string());
                engine.set_store(&[]);
                let Some(expected) = all_answers(&mut engine, &asked) else { continue };
                engine.set_store(&store);
                with_answers += usize::from(!expected.is_empty() && !store.is_empty());
                assert_eq!(
                    all_answers(&mut engine, &asked),
                    Some(expected),
                    "{goal} in\n{}{}",
                    case.program(),
                    case.store()
                );
            }
        }
        assert!(with_answers > 300, "{with_answers}");
    }
}

fn prove(engine: &mut Engine, text: &str) -> (End, u64) {
    let asked = query(engine, text);
    let (status, matches) = engine.prove(&asked, Recording::Off);
    (end_of(&status), matches)
}

#[test]
fn endless_recursions_of_every_shape_reach_a_great_depth() {
    let program = "
        grow(X) :- grow(s(X)).            open(s(X)) :- open(X).
        left(X, Y) :- left(X, Z), e(Z, Y).  count(N) :- M is N + 1, count(M).
        ping(X) :- pong(f(X)).            pong(X) :- ping([a|X]).
        deep(N) :- walk([a, b]), M is N - 1, deep(M).
        walk([]).                         walk([_|Rest]) :- walk(Rest).
        sum(X) :- sum(X + 1).             e(a, b).";
    let mut engine = engine("loops.pl", program);
    // Comparing each goal with all its ancestors would take hours at this depth.
    engine.set_limits(Limits { depth: 300_000, ..Limits::default() });
    for text in ["grow(0)", "grow(_)", "open(_)", "left(a, _)", "count(0)", "ping([])", "deep(0)", "sum(0)"] {
        assert_eq!(prove(&mut engine, text).0, End::Depth, "{text}");
    }
}

#[test]
fn a_loop_is_found_at_the_far_end_of_a_deep_recursion() {
    let program = "round(N) :- M is (N + 1) mod 500, round(M).
        down([], Whole) :- down(Whole, Whole).  down([_|Rest], Whole) :- down(Rest, Whole).";
    let mut engine = engine("loops.pl", program);
    assert_eq!(prove(&mut engine, "round(0)"), (End::Failed, 500));
    let list = vec!["a"; 400].join(",");
    assert_eq!(prove(&mut engine, &format!("down([{list}], [{list}])")), (End::Failed, 802));
}

#[test]
fn a_loop_round_a_cyclic_term_is_found_however_long_the_way() {
    let program = "ring(Size) :- length(Items, Size), append(Items, Ring, Ring), walk(Ring).
        walk([_|Rest]) :- walk(Rest).
        late(0, Ring) :- walk(Ring).  late(N, Ring) :- N > 0, M is N - 1, late(M, Ring).";
    let mut engine = engine("loops.pl", program);
    assert_eq!(prove(&mut engine, "ring(3)"), (End::Failed, 4));
    assert_eq!(prove(&mut engine, "ring(350)"), (End::Failed, 351));
    assert_eq!(prove(&mut engine, "Ring = [a, b|Ring], late(150, Ring)"), (End::Failed, 2 * 151 + 2));
}

#[test]
fn a_recursion_through_a_negation_stops_at_ten_times_the_depth() {
    assert_eq!(prove(&mut engine("loop.pl", "p :- \\+ p."), "p"), (End::Depth, 100_000));
}

#[test]
fn goals_that_differ_only_far_down_are_told_apart_and_a_repeat_among_them_is_found() {
    let program = "swap(X, Y) :- swap(Y, s(X)).
        turn([First|Rest], Tail) :- append(Rest, [First], Turned), turn(Turned, Tail).
        late([First|Rest], X) :- X = bound, append(Rest, [First], Turned), late(Turned, X).";
    for collect_always in [false, true] {
        let mut engine = super::engine_with(Options { collect_always, ..Options::default() }, "loops.pl", program);
        engine.set_limits(Limits { depth: 400, ..Limits::default() });
        let padding = vec!["a"; 59].join(",");
        assert_eq!(prove(&mut engine, "swap(0, _)"), (End::Depth, 400));
        assert_eq!(prove(&mut engine, &format!("turn([{padding}, b], _)")), (End::Failed, 60));
        assert_eq!(prove(&mut engine, &format!("late([{padding}, f(X)], X)")), (End::Failed, 60));
    }
}

#[test]
fn a_pinned_call_takes_facts_and_rules_in_source_order() {
    let program = "larger(X, Y, X) :- X >= Y, !.  larger(_, Y, Y).  p(X) :- q(X).  p(fact).  q(rule).";
    let lines =
        [":mode learn", ":all larger(3, 1, Z)", "p(X).", "once(p(X)).", "findall(X, p(X), L).", "p(X), write(X)."];
    let (replies, _) = Scratch::with(&[("p.pl", program)]).replies("p.pl", &lines);
    assert_eq!(replies[1]["answers"], json!([{ "Z": "3" }]));
    assert_eq!([2, 3, 5].map(|at| replies[at]["bindings"]["X"].clone()), ["fact", "rule", "rule"]);
    assert_eq!(replies[4]["bindings"]["L"], "[rule,fact]");
}

#[test]
fn control_rules_are_not_tested_under_a_table_or_an_all_solutions_predicate() {
    let program = ":- table t/1.  t(X) :- p(X).  p(X) :- a(X).  p(X) :- b(X).  a(1).  b(2).";
    let asked = ["t(X).", "aggregate_all(count, p(_), X).", "setof(Y, p(Y), X).", "catch(p(X), _, fail).", "\\+ p(3)."];
    let lines = [&[":mode learn"], &asked[..], &[":learn p(2)"], &asked[..]].concat();
    let (replies, _) = Scratch::with(&[("p.pl", program)]).replies("p.pl", &lines);
    assert_eq!(replies[1..6], replies[7..]);
    assert_eq!([&replies[1]["matches"], &replies[2]["matches"]], [5, 4]);
}

#[test]
fn loading_a_library_does_not_hide_a_loop() {
    let mut engine = engine("loop.pl", "top :- last([a], _), one.  one :- two.  two :- one.");
    assert_eq!(["one", "top"].map(|text| prove(&mut engine, text)), [(End::Failed, 2), (End::Failed, 3)]);
}

#[test]
fn a_constraint_does_not_hide_a_loop() {
    assert_eq!(prove(&mut engine("loop.pl", "p(X) :- dif(X, a), p(X)."), "p(_)"), (End::Failed, 1));
}

#[test]
fn a_second_run_skips_the_answers_already_shown() {
    let program = "p(X) :- a(X).  p(X) :- b(X).  a(1).  b(2).  b(X) :- X is foo + 1.";
    let lines = [":mode learn", ":learn p(2)", "p(X).", ";", ";"];
    let (replies, _) = Scratch::with(&[("p.pl", program)]).replies("p.pl", &lines);
    assert_eq!([2, 3].map(|at| replies[at]["bindings"]["X"].clone()), ["2", "1"]);
    assert_eq!(replies[4]["status"], "error");
}
