//! Each fault gets a message that names the state and the cause, and loses nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hindsight::gabriel::{Answers, Error, Notebook, Refinement, Reply, Settings, Strategy, Watch, learn};

use super::random_game::RandomGame;
use super::{COUNTDOWN, Folder, assert_mentions, facts, replies};

#[test]
fn a_faulty_domain_is_explained() {
    for (addition, parts) in [
        ("move(7, odd, f(_)).", &["in state 7", "move/3", "not ground"][..]),
        ("move(7, odd, S) :- S = f(S).", &["in state 7", "cyclic"]),
        ("move(7, odd, _) :- _ is foo + 1.", &["in state 7", "move/3 raised an error", "foo"]),
        ("move(7, odd, 6) :- repeat.", &["in state 7", "move/3 has more than"]),
        ("move(7, odd, 6) :- halt.", &["in state 7", "halt"]),
        ("start(_).", &["start/1", "not ground"]),
        ("attribute(size, N, 1) :- N =\\= 7.", &["in state 7", "size is missing"]),
        ("attribute(size, 7, 1).", &["in state 20", "size is missing"]),
        ("attribute(n, 7, 0).", &["in state 7", "n has two values, 7 and 0"]),
        ("attribute(size, N, V) :- N = 7 -> V = none ; V = 1.", &["in state 7", "size is none"]),
        ("attribute(size, _, 0.5).", &["in state 20", "size is 0.5"]),
        ("heuristic(N, N) :- N =\\= 7.", &["in state 7", "heuristic/2 failed"]),
        ("canonical(N, N) :- N =\\= 7.", &["canonical/2 failed on 7"]),
        ("canonical(N, M) :- N = 7 -> M = 5 ; M = N.", &["in state 7", "maps it to 5", "where move/3 leads"]),
        ("canonical(N, M) :- N = 2 -> M = 1 ; M = N. move(1, stay, 1).", &["in state 2", "attribute n (2 and 1)"]),
        ("canonical(N, M) :- N = 1 -> M = 0 ; M = N.", &["in state 1", "maps it to 0", "solved/1"]),
        ("failed(7). canonical(N, M) :- N = 7 -> M = 5 ; M = N.", &["in state 7", "failed/1"]),
        ("solution_path([4, 1, 0]).", &["in state 4", "goes on to 1"]),
        ("solution_path([4, 3]).", &["in state 3", "not solved"]),
        ("move(N, up, M) :- M is N + 1.", &["limit of 500 states, at 500"]),
    ] {
        let program = format!(":- discontiguous(start/1), discontiguous(move/3).\n{COUNTDOWN}{addition}");
        assert_mentions(&replies(&program, ":gabriel --states 500")[0]["message"], parts);
    }
}

#[test]
fn a_missing_predicate_is_named() {
    for (name, indicator) in
        [("start(", "start/1"), ("solved(", "solved/1"), ("move(", "move/3"), ("attribute(", "attribute/3")]
    {
        let program = COUNTDOWN.replace(name, &format!("other_{name}"));
        assert_mentions(&replies(&program, ":gabriel")[0]["message"], &["does not define", indicator]);
    }
}

#[test]
fn a_faulty_strategy_is_explained_and_the_present_one_kept() {
    for (text, parts) in [
        ("depth(1).\nrule([], [decrease(size)]).", &["s.pl: line 3", "unknown attribute size", "n, parity"][..]),
        ("depth(1).\nrule([], [decrease(parity)]).", &["parity", "no order"]),
        ("depth(1).\nrule([n = odd], [decrease(n)]).", &["expected an integer, but found odd"]),
        ("depth(1).\nrule([], []).", &["one to 5 subgoals"]),
        ("depth(1).\nrule([], [minimise(n), maximise(n)]).", &["at most one"]),
        ("depth(1).\nrule([], [decrease(n)|Rest]).", &["found Rest"]),
        ("depth(1).\nrule([], [decrease(n)]", &["syntax error"]),
        ("depth(1).\nskipped(99).", &["line 3", "99 is not among the states"]),
        ("depth(0).", &["from 1 to 200"]),
        ("rule([], [decrease(n)]).", &["exactly one depth"]),
    ] {
        let folder = Folder::with(&[("domain.pl", COUNTDOWN), ("s.pl", &format!("hindsight_strategy(1).\n{text}"))]);
        let replies = folder.replies("domain.pl", ":gabriel\n:gabriel load s.pl\n:gabriel verify");
        assert_mentions(&replies[1]["message"], parts);
        assert_eq!(facts(&replies[0]), facts(&replies[2]));
    }
}

#[test]
fn a_newer_file_is_refused_and_a_source_never_overwritten() {
    let folder = Folder::with(&[("domain.pl", COUNTDOWN), ("s.pl", "hindsight_strategy(2).")]);
    let replies = folder.replies("domain.pl", ":gabriel verify\n:gabriel load s.pl\n:gabriel\n:gabriel save domain.pl");
    assert_mentions(&replies[0]["message"], &["no strategy yet"]);
    assert_mentions(&replies[1]["message"], &["version 2"]);
    assert_eq!((replies[3]["status"].as_str(), folder.read("domain.pl").as_str()), (Some("error"), COUNTDOWN));
}

#[test]
fn an_interrupted_relearning_keeps_the_strategy_and_the_answers() {
    let (mut space, raised) = (RandomGame::new(3, 200).space(), Arc::new(AtomicBool::new(false)));
    let flag = raised.clone();
    space.set_watch(Watch { interrupted: Arc::new(move || flag.load(Ordering::Relaxed)), ..Watch::default() });
    let strategy = Strategy { depth: 2, rules: Vec::new() };
    let notebook = Notebook { strategy: strategy.clone(), settings: Settings::default(), answers: Answers::default() };
    let mut refinement = Refinement::new(&mut space, notebook).unwrap();
    let argument = refinement.hints(&space).unwrap().remove(0);
    refinement.reply(&mut space, Reply::Argue(argument.clone())).unwrap();

    raised.store(true, Ordering::Relaxed);
    assert_eq!(refinement.finish(&mut space), Err(Error::Interrupted));
    assert_eq!(learn(&mut space, Settings::default(), &Answers::default()), Err(Error::Interrupted));
    assert_eq!(
        (&refinement.notebook().strategy, &refinement.notebook().answers.arguments),
        (&strategy, &vec![argument])
    );
}
