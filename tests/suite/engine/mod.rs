//! The compiler, the collector and the tiers, tested against each other.

mod generated;
mod generator;

use hindsight::engine::{Engine, Host, Mode, Options, Recording, Status};
use hindsight::load::Text;
use hindsight::syntax::Syntax;
use hindsight::term::Terms;

/// The value of the first variable of a query, in its first answer.
fn binding(engine: &mut Engine, query: &str) -> String {
    let statement = engine.read("query", query, Syntax::Prolog).remove(0).unwrap();
    let (status, _) = engine.prove(&statement, Recording::Off);
    assert!(matches!(status, Status::Proved), "{query}: {status:?}");
    let answers = engine.answers().unwrap();
    engine.show(answers.cells().cells(), answers.bindings()[0].0, Syntax::Prolog, &[])
}

fn engine_with(program: &str, options: Options) -> Engine {
    let mut engine = Engine::new(options, Host::default());
    assert_eq!(engine.load(&Text::new("program.pl", program)), Ok(0));
    engine
}

fn small() -> Options {
    Options { memory_limit: 32 << 20, ..Options::default() }
}

#[test]
fn every_way_to_run_out_of_memory_is_an_error_that_the_engine_survives() {
    let program = "
        deep(N) :- M is N + 1, deep(M), deep(M).
        wide(T) :- wide(f(T, T, T)).
        choices :- ( true ; true ), choices.
        facts :- between(1, inf, N), assertz(fact(N, N)), fail.
        :- table answers/1.
        answers(N) :- between(1, inf, N).";
    let goals = [
        "deep(0)",
        "wide(_)",
        "choices",
        "findall(N, between(1, inf, N), _)",
        "answers(_)",
        "_ is 2 ** (2 ** 40)",
        "length(_, 1000000000)",
        "facts",
    ];
    let mut engine = engine_with(program, small());
    for goal in goals {
        assert_eq!(
            binding(&mut engine, &format!("X = X, catch({goal}, error(X, _), true).")),
            "resource_error(memory)",
            "{goal}"
        );
    }
    assert_eq!(binding(&mut engine, "X = X, retractall(fact(_, _)), numlist(1, 3, X)."), "[1,2,3]");
}

#[test]
fn data_that_backtracking_or_an_exception_has_dropped_is_not_counted() {
    let program = "
        build(0, []) :- !.
        build(N, [N|T]) :- M is N - 1, build(M, T).
        hold(Then) :- build(1200000, L), call(Then), L = [_|_].
        down(0) :- !.
        down(N) :- M is N - 1, down(M), true(N).
        true(_).";
    for drop in ["( hold(fail) ; true )", "catch(hold(throw(up)), up, true)"] {
        for work in ["length(_, 1200000)", "down(800000)"] {
            assert_eq!(binding(&mut engine_with(program, small()), &format!("X = done, {drop}, {work}.")), "done");
        }
    }
}

#[test]
fn loops_that_keep_nothing_run_in_little_memory() {
    let program = "
        loop(0, _) :- !.
        loop(N, Step) :- call(Step, N), M is N - 1, loop(M, Step).
        garbage(N) :- functor(_, f, 100), catch(true, N, true).
        atoms(N) :- atom_concat(a_rather_long_prefix_for_an_atom_to_have_, N, _).
        rules(N) :- assertz((scratch(X) :- X = N)), scratch(_), retract((scratch(_) :- _)).
        refills(N) :- forall(between(1, 200, I), assertz(stock(I, N))), retractall(stock(_, _)).
        queue(N) :- ( retract(job(_)) -> true ; true ), assertz(job(N)), assertz(job(N)), once(retract(job(_))).
        :- dynamic job/1.
        :- table range/2, inside/1.
        range(_, N) :- between(1, 1000, N).
        tables(N) :- inside(0), range(N, _), !, abolish_table_subgoals(range(_, _)).
        cuts(N) :- atom_concat(name_, N, A), assertz((once_only(X) :- !, X = A)), once_only(_), retract((once_only(_) :- _)).
        inside(N) :- loop(N, cuts).
        nested(_) :- with_output_to(string(_), ( loop(30000, cuts), loop(400000, atoms) )), inside(30000).
        lookups(_) :- forall(between(1, 100, I), assertz(stock(I, I))), numlist(1, 500, L), ( job(_), stock(_, _), stock(_, _), nb_setval(list, L), fail ; true ).
        under_a_call(_) :- assertz(job(a)), assertz(job(b)), job(_), loop(400000, queue), !.
        :- table throws/1.
        throws(_) :- throw(ball).
        abandoned(N) :- catch(throws(N), ball, true).
        cleanups(_) :- setup_call_cleanup(true, true, ( numlist(1, 3000, _), garbage(0) )).
        assignments(N) :- b_setval(b, f(N)), nb_setval(nb, g(N, N, N, N, N, N, N, N)).";
    let mut engine = engine_with(program, small());
    for (step, count) in [
        ("garbage", 300_000),
        ("atoms", 600_000),
        ("rules", 20_000),
        ("assignments", 600_000),
        ("refills", 1500),
        ("queue", 200_000),
        ("tables", 1000),
        ("nested", 1),
        ("lookups", 1),
        ("under_a_call", 1),
        ("abandoned", 100_000),
        ("cleanups", 5000),
    ] {
        assert_eq!(binding(&mut engine, &format!("X = done, loop({count}, {step}).")), "done");
        assert!(engine.machine().memory_used() < 16 << 20, "{step}");
    }
}

#[test]
fn an_interrupt_ends_any_loop_and_leaves_the_program() {
    let program = "spin :- spin. count(N) :- M is N + 1, count(M). fact(1).";
    for mode in [Mode::Prolog, Mode::Learn] {
        for goal in [
            "count(0).",
            "repeat, fail.",
            "catch((between(1, inf, _), fail), _, true).",
            "call_cleanup(true, (repeat, fail)).",
            "G = call(G), G.",
        ] {
            let mut engine = engine_with(program, Options::default());
            engine.set_mode(mode);
            engine.set_limits(hindsight::engine::Limits { depth: u64::MAX, budget: u64::MAX, steps: u64::MAX });
            let (interrupter, statement) =
                (engine.interrupter(), engine.read("query", goal, Syntax::Prolog).remove(0).unwrap());
            let status = std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(std::time::Duration::from_millis(20));
                    interrupter.interrupt();
                });
                engine.prove(&statement, Recording::Off).0
            });
            assert!(matches!(status, Status::Stopped(hindsight::error::Stop::Interrupt)), "{goal}: {status:?}");
            interrupter.clear();
            assert_eq!(binding(&mut engine, "fact(X)."), "1");
        }
    }
}

#[test]
fn sums_of_big_integers_carry_through_every_word() {
    let program = "
        big(X) :- member(Bits, [61, 64, 128, 511, 512, 1100]), member(Offset, [-1, 0, 12345]), member(Sign, [1, -1]),
            X is Sign * ((1 << Bits) + Offset).
        wrong(X + Y) :- big(X), big(Y), Sum is X + Y, Negated is -Y, Difference is X - Negated, Sum \\== Difference.";
    assert_eq!(binding(&mut engine_with(program, Options::default()), "X = X, findall(W, wrong(W), X)."), "[]");
}

#[test]
fn deeply_nested_choices_compile_to_code_of_a_bounded_size() {
    let program = "
        tree(0, _, Leaf, Leaf = found) :- !.
        tree(N, X, Leaf, (X =< N, Inner ; X > N, Leaf = N)) :- M is N - 1, tree(M, X, Leaf, Inner).";
    let query = "L = L, tree(150, X, Leaf, Body), assertz((classify(X, Leaf) :- Body)), classify(0, L).";
    assert_eq!(binding(&mut engine_with(program, Options::default()), query), "found");
}

#[test]
fn very_large_clauses_and_goals_compile() {
    let program = "
        conjunction(0, X, X, true) :- !.
        conjunction(N, X, Z, (succ(X, Y), Rest)) :- M is N - 1, conjunction(M, Y, Z, Rest).
        disjunction(0, _, fail) :- !.
        disjunction(N, X, (X = N ; Rest)) :- M is N - 1, disjunction(M, X, Rest).";
    let mut engine = engine_with(program, Options::default());
    assert_eq!(binding(&mut engine, "X = X, conjunction(20000, 0, X, G), call(G)."), "20000");
    assert_eq!(binding(&mut engine, "X = X, conjunction(3000, 0, Y, G), assertz((long(Y) :- G)), long(X)."), "3000");
    assert_eq!(binding(&mut engine, "X = X, disjunction(1000, Y, G), findall(Y, G, L), length(L, X)."), "1000");
    assert_eq!(
        binding(
            &mut engine,
            "X = X, numlist(1, 100000, L), append(L, T, O), assertz((open_list(O, T) :- true, true)), open_list(R, []), last(R, X)."
        ),
        "100000"
    );
}

#[test]
fn unifying_wide_terms_stays_inside_the_trail() {
    let program = "
        same(Model, A, B, C, D, E, F) :- A = Model, B = Model, C = Model, D = Model, E = Model, F = Model.
        wide(Term) :- functor(Term, f, 200000).
        run(Last) :-
            wide(Model), Terms = [A, B, C, D, E, F], maplist(wide, Terms), arg(200000, Model, end),
            member(_, [1, 2]), same(Model, A, B, C, D, E, F), arg(200000, F, Last).";
    let options = Options { execution: hindsight::engine::Execution::Checked, ..Options::default() };
    assert_eq!(binding(&mut engine_with(program, options), "run(Last)."), "end");
}

#[test]
fn code_streams_and_waiting_calls_count_against_the_memory_limit() {
    let program = "
        code(N) :- assertz((rule(N, X) :- !, ( X = a ; X = b ; X = c ), atom(X), rule(N, X))), \\+ rule(N, d).
        :- table waits/0.
        waits :- numlist(1, 1000, L), between(1, inf, _), waits, is_list(L).";
    for goal in ["between(1, inf, N), code(N), fail", "waits", "between(1, inf, _), open_string(text, _), fail"] {
        let mut engine = engine_with(program, small());
        assert_eq!(
            binding(&mut engine, &format!("X = X, catch(({goal}), error(X, _), true).")),
            "resource_error(memory)"
        );
    }
}

#[test]
fn an_asserted_single_sided_rule_matches_and_commits() {
    let query = "X = X, assertz((kind(f(_), K) => K = f)), asserta((kind(g, K) => K = g)), kind(f(1), A), kind(g, B),
        catch(kind(_, _), error(existence_error(C, _), _), true), X = [A, B, C].";
    assert_eq!(binding(&mut engine_with("", Options::default()), query), "[f,g,matching_rule]");
}
