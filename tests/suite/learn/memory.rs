//! `--memory-limit` holds for proofs, for the store and for the forks that run trials.

use super::Scratch;

const PROGRAM: &str = "walk([]).  walk([_|Rest]) :- walk(Rest).  long(Size) :- numlist(1, Size, List), walk(List).
    twice(0).  twice(N) :- N > 0, M is N - 1, twice(M), twice(M).
    wide(Size) :- functor(Term, f, Size), keep(Term).  wide(0) :- keep(x).  keep(_).";

#[test]
fn a_proof_or_a_store_that_does_not_fit_is_refused_and_the_store_kept() {
    let greedy = [":learn twice(20)", ":learn --kind specific long(4000)", ":learn --kind intermediate long(4000)"];
    let lines = [&[":learn long(2)", ":rules"], &greedy[..], &[":rules", "long(4000)."]].concat();
    let (replies, _) = Scratch::with(&[("p.pl", PROGRAM)]).replies_with(&["--memory-limit", "16M", "p.pl"], &lines);
    assert!(replies[2..5].iter().all(|it| it["message"].as_str().unwrap().contains("out of memory")), "{replies:?}");
    assert_eq!((&replies[1], &replies[6]["status"]), (&replies[5], &"proved".into()));
}

#[test]
fn trials_that_need_more_than_a_share_of_the_memory_give_the_same_curve_on_any_threads() {
    let scratch = Scratch::with(&[("p.pl", PROGRAM), ("q.pl", "length(List, 1500000), keep(List). wide(0). wide(0).")]);
    let curve = |threads| {
        scratch.replies_with(&["--memory-limit", "80M", "--threads", threads, "p.pl"], &[":curve q.pl --trials 6"]).0
    };
    let alone = curve("1");
    assert_eq!((&alone[0]["curves"][0]["unproved"], &alone), (&0.into(), &curve("4")));
}

#[test]
fn a_program_with_no_room_for_a_copy_is_refused() {
    let scratch = Scratch::with(&[("p.pl", PROGRAM), ("q.pl", "long(1). long(2). long(3).")]);
    let fill = "numlist(1, 1000, List), forall(between(1, 650, _), assertz(ballast(List))).";
    let lines = [fill, ":curve q.pl", ":optimize q.pl", ":profile long(1)", "long(1)."];
    let (replies, _) = scratch.replies_with(&["--memory-limit", "16M", "p.pl"], &lines);
    assert!(replies[1..4].iter().all(|it| it["message"].as_str().unwrap().contains("memory")), "{:?}", &replies[1..]);
    assert_eq!(replies[4]["status"], "proved");
}
