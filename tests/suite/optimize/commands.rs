//! `:optimize` and `:profile` at the top level.

use serde_json::json;

use crate::learn::Scratch;

const PROGRAM: &str = "% Stays.
near(Town, Other) :- town(Via), road(Via, Other), road(Town, Via). % So does this.
town(a). town(b). town(c). town(d). town(e). town(f). town(g). town(h).
road(a, b). road(g, h). road(h, a).
";

fn scratch() -> Scratch {
    Scratch::with(&[("towns.pl", PROGRAM), ("sample", "near(g, a).\n")])
}

#[test]
fn the_result_takes_effect_and_reload_undoes_it() {
    let profile = ":profile near(g, a)";
    let (replies, _) = scratch().replies("towns.pl", &[profile, ":optimize sample", profile, ":reload", profile]);
    assert_eq!(replies[1]["changes"][1]["line"], 2);
    assert_eq!(replies[1]["changes"][1]["before"], json!(["town(Via)", "road(Via,Other)", "road(Town,Via)"]));
    assert!(replies[2]["steps"].as_u64() < replies[0]["steps"].as_u64());
    assert_eq!(replies[4], replies[0]);
}

#[test]
fn a_new_clause_takes_the_optimisation_back() {
    let lines = [":optimize sample", "near(z, z) :- true.", "near(z, z)."];
    let (replies, errors) = scratch().replies("towns.pl", &lines);
    assert_eq!(replies[2]["status"], "proved");
    assert!(errors.contains("runs as it is written again"), "{errors}");
}

#[test]
fn a_query_that_changes_the_program_goes_on_with_the_source() {
    let rules = "linked(X) :- town(Y), road(Y, X), member(X, [a, b, h]).  both(G, X) :- near(g, a), G, near(g, X).";
    let typed = ["quay(a) :- true.", "quay(g) :- true.", "port(X) :- town(Y), town(Z), road(Y, Z), quay(Y), Z = X."];
    let noisy = "road(X, Y) :- nonvar(X), member(X-Y, [g-h, h-a, g-c, c-a]), write(X).";
    let sample = "near(g, a). linked(a). port(h). both(true, a).";
    let program = format!("{PROGRAM}{rules}");
    let files = [("towns.pl", &program[..]), ("sample", sample), ("roads.pl", noisy)];
    for query in [
        "consult(roads), near(g, X)",
        "both(consult(roads), X)",
        "asserta((quay(X) :- write(X), fail)), port(h)",
        "assertz((member(X, _) :- write(own), fail)), linked(a)",
        "dynamic(road/2), asserta((road(X, _) :- write(X), fail)), near(g, a)",
        "freeze(X, (write(X), fail)), near(g, X)",
    ] {
        let all = format!(":all {query}");
        let ask = |first: &str| {
            let lines = [&typed[..], &[first, &all, ":listing"]].concat();
            Scratch::with(&files).replies("towns.pl", &lines).0.split_off(typed.len())
        };
        let (optimized, source) = (ask(":optimize sample"), ask("true."));
        assert!(optimized[0]["changes"].as_array().unwrap().len() > 3, "{}", optimized[0]);
        assert_eq!(optimized[1..], source[1..], "{query}");
    }
}

#[test]
fn learning_by_the_optimiser_keeps_the_answers() {
    let ask = ":all near(X, Y)";
    let (replies, _) = scratch().replies("towns.pl", &[ask, ":learn --method optimize --from sample", ask]);
    assert!(!replies[1]["changes"].as_array().unwrap().is_empty());
    assert_eq!(replies[0]["answers"], replies[2]["answers"]);
}

#[test]
fn odd_names_and_changed_operators_survive_in_the_output() {
    let program = format!(
        "{PROGRAM}:- op(200, xfy, -).\n'a\\n:- halt. %'(X, 1 - 2 - 3, \"*/\") :- town(Y), town(Z), road(Y, Z), road(Z, X), '$VAR'(1) \\== X."
    );
    let (goal, scratch) =
        ("'a\\n:- halt. %'", Scratch::with(&[("p.pl", &program), ("sample", "'a\\n:- halt. %'(a, _, _).")]));
    let ask = format!(":all {goal}(a, -(A, B), C)");
    let (before, _) = scratch.replies("p.pl", &[&ask, ":optimize sample --out fast.pl"]);
    assert!(scratch.read("fast.pl").contains("A version of"), "{}", before[1]);
    assert_eq!(scratch.replies("fast.pl", &[&ask]).0[0], before[0]);
}

#[test]
fn the_output_keeps_the_text_and_the_names_and_never_replaces_the_source() {
    let scratch = scratch();
    let (replies, _) =
        scratch.replies("towns.pl", &[":optimize sample --out towns.pl", ":optimize sample --out fast.pl"]);
    assert_eq!((&replies[0]["status"], scratch.read("towns.pl")), (&json!("error"), PROGRAM.to_owned()));
    let fast = scratch.read("fast.pl");
    assert!(PROGRAM.lines().all(|line| fast.contains(line)) && fast.contains("near_fb(Town, Other) :-"), "{fast}");
}

#[test]
fn the_output_holds_the_files_that_the_program_loads() {
    let scratch =
        Scratch::with(&[("towns.pl", PROGRAM), ("main.pl", ":- include(towns).\n"), ("sample", "near(g, a).")]);
    scratch.replies("main.pl", &[":optimize sample --out fast.pl"]);
    let fast = scratch.read("fast.pl");
    assert!(fast.contains("near_fb") && !fast.contains("include"), "{fast}");
}

#[test]
fn s_expressions_come_out_as_prolog_with_built_in_names_changed() {
    let program = "(read a) (read b) (<- (likes ?x) (read ?x) (absent ?x)) (<- (likes ?x) (read ?x))";
    let scratch = Scratch::with(&[("books.sexp", program), ("sample", "(likes b)")]);
    scratch.replies("books.sexp", &[":optimize sample --out fast.pl"]);
    let (replies, errors) = scratch.replies("fast.pl", &[":all likes(X)", "read_(a)."]);
    assert_eq!(replies[0]["answers"], json!([{ "X": "a" }, { "X": "b" }]), "{errors}");
    assert_eq!(replies[1]["status"], "proved");
}

#[test]
fn a_profile_counts_calls_answers_and_failures() {
    let (replies, _) = scratch().replies("towns.pl", &[":profile --all near(g, Other)"]);
    let goals = &replies[0]["predicates"][0]["clauses"][0]["goals"];
    assert_eq!(goals[0], json!({ "goal": "town(Via)", "calls": 1, "answers": 8, "failures": 0, "steps": 9 }));
    assert_eq!(goals[1], json!({ "goal": "road(Via,Other)", "calls": 8, "answers": 3, "failures": 5, "steps": 11 }));
    assert_eq!(replies[0]["steps"], 26);
}

#[test]
fn the_answers_of_a_tail_recursion_are_not_counted_at_every_level() {
    let scratch = Scratch::with(&[("up.pl", "up(N, N).\nup(N, M) :- N < 100, K is N + 1, up(K, M).\n")]);
    let (replies, _) = scratch.replies("up.pl", &[":profile --all up(0, M)"]);
    let counts = ["calls", "answers", "failures"].map(|key| replies[0]["predicates"][0][key].as_u64().unwrap());
    assert_eq!(counts, [101, 101 + 100, 0]);
}

#[test]
fn every_example_gains_on_queries_that_were_held_out() {
    for name in ["example:access", "example:rota", "example:orders"] {
        let (replies, _) = scratch().replies(name, &[&format!(":optimize {name}")]);
        let [before, after] = ["before", "after"].map(|key| replies[0]["held_out"][key].as_u64().unwrap());
        assert!(2 * after < before, "{name}: {before} to {after}");
    }
}

#[test]
fn as_a_rival_it_beats_the_source_order_of_an_artificial_domain() {
    let line = ":compare example:artificial5 --method optimize --disjoint --trials 5";
    let (replies, _) = scratch().replies("example:artificial5", &[line]);
    assert!(replies[0]["methods"][0]["ratio"].as_f64().unwrap() < 0.6, "{}", replies[0]);
}
