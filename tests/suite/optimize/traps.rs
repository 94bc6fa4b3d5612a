//! Programs in which the profitable move is the wrong one, and a few in which it is right.

use hindsight::optimize::{ChangeKind, Lock, Obstacle, Order, Report};

use super::{assert_promise, engine, optimized};

/// `n/1` holds 0 to 39, `m/2` pairs each with its successor, and `few/1` holds only 37.
fn with_tables(rules: &str) -> String {
    let numbers = (0..40).map(|number| format!("n({number}).\n"));
    let pairs = (0..40).map(|number| format!("m({number}, {}).\n", number + 1));
    format!("{rules}\nfew(37).\n{}", numbers.chain(pairs).collect::<String>())
}

/// Optimises for the first query, and holds them all to the promise.
fn check(rules: &str, order: Order, queries: &[&str]) -> Report {
    let mut source = engine(&with_tables(rules));
    let optimization = optimized(&mut source, &format!("{}.", queries[0]), order);
    let text = optimization.text(&mut source).unwrap();
    queries.iter().for_each(|query| assert_promise(&source, &engine(&text), query, order, &text));
    optimization.report
}

fn obstacle(rules: &str, order: Order, query: &str) -> Obstacle {
    let report = check(rules, order, &[query]);
    assert!(report.changes.is_empty(), "{rules}");
    report.untouched.into_iter().find(|it| it.predicate.starts_with("p/")).unwrap().obstacle
}

#[test]
fn a_ground_call_is_reordered_and_other_calls_run_the_source() {
    let report = check("p(X) :- n(Y), n(Z), m(Y, Z), m(Z, X).", Order::Keep, &["p(30)", "p(X)", "p(a)", "p(f(_))"]);
    assert_eq!(
        report.changes.iter().map(|it| it.kind).collect::<Vec<_>>(),
        [ChangeKind::Version, ChangeKind::GoalOrder]
    );
    assert!(report.training.after * 20 < report.training.before);
}

#[test]
fn a_division_stays_behind_its_guard() {
    let rules = "p(X, Y) :- n(X), n(Z), Z > 35, X =\\= 0, Y is 100 // X, Y < 3.";
    assert!(!check(rules, Order::Keep, &["p(X, Y)", "p(0, Y)", "p(0, 0)"]).changes.is_empty());
}

#[test]
fn a_recursive_call_never_moves_ahead() {
    let rules = "p(X, X).\np(X, Y) :- n(Z), m(X, Z), p(Z, Y), few(Y).";
    for order in [Order::Keep, Order::Any] {
        assert!(!check(rules, order, &["p(0, 37)", "p(0, 38)", "p(X, 37)", "p(35, Y)"]).changes.is_empty());
    }
}

#[test]
fn a_recursion_over_a_cycle_stays_behind_what_keeps_it_from_running() {
    let rules = "e(50, 51). e(51, 50).\nr(X, Y) :- e(X, Z), r(Z, Y).\nr(1, 1).\np(X) :- n(Y), m(Y, X), r(X, 1).";
    check(rules, Order::Any, &["p(39)", "p(50)", "p(1)"]);
}

#[test]
fn a_count_that_a_large_integer_would_make_endless_stays_behind_what_limits_it() {
    for count in ["down(X, 2)", "between(1, X, Z), Z > 2"] {
        let rules = format!(
            "down(N, N).\ndown(N, M) :- N > 0, K is N - 1, down(K, M).
            small(X) :- n(A), n(B), X =:= A + B.\np(X) :- small(X), {count}."
        );
        check(&rules, Order::Any, &["p(1)", "p(1000000000000)"]);
    }
}

#[test]
fn a_loop_that_is_driven_by_failure_still_runs() {
    assert!(check("p(_) :- n(_), n(_), fail.\np(_).", Order::Any, &["p(1)"]).changes.is_empty());
}

#[test]
fn nothing_crosses_a_cut_or_an_effect() {
    assert_eq!(obstacle("p(X) :- n(X), X > 38, !, few(X).", Order::Any, "p(X)"), Obstacle::Cut);
    let effect = obstacle("p(X) :- n(X), nb_setval(log, X), few(X).", Order::Any, "p(X)");
    assert_eq!(effect, Obstacle::Effect("nb_setval(log,X)".into()));
}

#[test]
fn an_order_that_the_program_collects_is_kept() {
    let rules = "p(X, Y) :- n(X), q(Y), m(X, Y).\nq(39). q(30).\nall(L) :- findall(X, p(X, _), L).";
    check(rules, Order::Any, &["p(X, Y)", "all(L)"]);
}

#[test]
fn an_error_that_the_program_catches_is_kept() {
    let rules = "p(X) :- n(Y), _ is 1 // (39 - Y), X > 50.\nsafe(X, R) :- catch((p(X), R = yes), _, R = error).";
    assert!(check(rules, Order::Keep, &["p(3)", "safe(3, R)"]).changes.is_empty());
}

#[test]
fn a_ball_that_is_thrown_inside_a_meta_call_is_kept() {
    for check_of_y in ["ignore((Y > 38, throw(ball(Y))))", "maplist(vet, [Y])"] {
        let rules = format!("vet(Y) :- Y > 38 -> throw(ball(Y)) ; true.\np(X) :- n(Y), {check_of_y}, X > 50.");
        assert!(check(&rules, Order::Keep, &["p(3)"]).changes.is_empty(), "{rules}");
    }
}

#[test]
fn a_predicate_that_can_load_a_file_is_left_alone() {
    let rules = "load(X) :- X < 0, consult(more).\nload(_).\np(X) :- load(X), n(Y), m(Y, X).";
    assert_eq!(obstacle(rules, Order::Any, "p(39)"), Obstacle::Effect("load(X)".into()));
}

#[test]
fn what_may_change_or_be_read_is_left_alone() {
    let join = "p(X) :- n(Y), m(Y, X).";
    let with = |other: &str| obstacle(&format!("{other}\n{join}"), Order::Any, "p(39)");
    assert_eq!(with(":- pinned(p/1)."), Obstacle::Locked(Lock::Pinned));
    assert_eq!(with(":- dynamic(m/2)."), Obstacle::Calls("m(Y,X)".into(), Lock::Dynamic));
    assert_eq!(with("body(B) :- clause(p(_), B)."), Obstacle::Inspected(Some("body/1".into())));
}

#[test]
fn a_sample_that_the_source_cannot_finish_is_still_learned_from() {
    let mut source =
        engine(&with_tables("p(X) :- n(A), n(B), n(C), n(D), n(E), m(A, B), m(B, C), m(C, D), m(D, E), m(E, X)."));
    let report = optimized(&mut source, "p(39).", Order::Keep).report;
    assert!(report.unfinished.len() == 1 && report.training.after < 100);
}
