//! Each fault gets a message that names the state and the cause, and loses nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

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
fn what_does_not_fit_in_the_memory_limit_is_refused() {
    let endless = "start(0). solved(-1). attribute(n, N, N).";
    let attributes = "attribute(Name, N, N) :- between(1, 2000, Number), atom_concat(a, Number, Name).";
    // From each of 1,500 states the opponent can choose among 1,500 others.
    let fan = "start(N) :- between(0, 1499, N).  solved(end).  attribute(side, N, Side) :- Side is N // 1500.
        opponent_to_move(hub).  move(hub, to, M) :- between(1500, 2999, M).
        move(N, to, M) :- integer(N), ( N < 1500 -> M = hub ; M = end ).";
    for (program, line, part) in [
        (format!("{endless} move(N, up, M) :- M is N + 1."), ":gabriel", "space does not fit in memory"),
        (
            format!("{endless} move(N, up, M) :- between(1, 9000, K), M is 9000 * N + K."),
            ":gabriel",
            "space does not fit",
        ),
        (format!("{endless} move(N, up, M) :- move(N, up, K), M is K + 1."), ":gabriel", "move/3 ran out of memory"),
        (format!("{attributes} {}", COUNTDOWN.replace("20", "2000")), ":gabriel", "space does not fit in memory"),
        (fan.to_owned(), ":gabriel load s.pl\n:gabriel verify", "proof does not fit in memory"),
    ] {
        let folder = Folder::with(&[
            ("d.pl", &program),
            ("s.pl", "hindsight_strategy(1). depth(1). rule([], [increase(side)])."),
        ]);
        let output = folder.text(&["--json", "--memory-limit", "12M", "d.pl"], line);
        assert!(output.contains(part), "{program}\n{output}");
    }
}

#[test]
fn a_domain_that_reads_a_global_variable_is_explored_afresh() {
    let program = COUNTDOWN.replace("start(20).", "start(N) :- nb_getval(size, N).");
    let replies = replies(&program, "nb_setval(size, 5).\n:gabriel\nnb_setval(size, 9).\n:gabriel verify");
    assert_eq!([&replies[1]["states"], &replies[3]["states"]], [5, 9]);
}

#[test]
fn learning_that_is_interrupted_at_any_point_can_be_done_again() {
    let game = RandomGame::new(3, 200);
    let expected = learn(&mut game.space(), Settings::default(), &Answers::default());
    for checks in (0..12).map(|power| (1 << power) - 1) {
        let (mut space, count) = (game.space(), AtomicUsize::new(0));
        let interrupted = Arc::new(move || count.fetch_add(1, Ordering::Relaxed) >= checks);
        space.set_watch(Watch { interrupted, ..Watch::default() });
        assert_eq!(learn(&mut space, Settings::default(), &Answers::default()), Err(Error::Interrupted), "{checks}");
        space.set_watch(Watch::default());
        assert_eq!(learn(&mut space, Settings::default(), &Answers::default()), expected, "{checks}");
    }
}

#[test]
fn odd_names_survive_a_saved_strategy() {
    let program = r#"start(at('a. b', "x\n", 6)).  solved(at(_, _, 0)).
        move(at(A, B, N), 'go"', at(A, B, M)) :- N > 0, M is N - 1.
        attribute('it''s. %\n', at(_, _, N), N).  attribute((:-), at(_, _, N), Value) :- N > 3 -> Value = (',') ; Value = '|'."#;
    let strategy = r#"hindsight_strategy(1). depth(1). rule([(:-) = (',')], [decrease('it''s. %\n')]).
        rule([], [(:-) = '|', decrease('it''s. %\n')]). skipped(at('a. b', "x\n", 5))."#;
    let folder = Folder::with(&[("d.pl", program), ("s.pl", strategy)]);
    let replies = folder.replies("d.pl", ":gabriel load s.pl\n:gabriel save t.pl\n:gabriel load t.pl\n:gabriel verify");
    assert_eq!((facts(&replies[0]), &replies[3]["proved"]), (facts(&replies[2]), &6.into()));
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
