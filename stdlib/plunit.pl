% Unit tests: clauses of test/1 and test/2 between begin_tests/1 and end_tests/1.
%
% While a unit is open, a clause of term_expansion/2 takes its tests out of the program and keeps them here. The unit's
% other clauses load as usual.

:- module(plunit, [begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1]).

:- dynamic
    unit/2,
    unit_test/4.

%! begin_tests(+Unit) is det.
%  Opens a unit of tests. In test(Name, Options) the options are a comparison, true(Goal), all(X == List),
%  set(X == List), fail, throws(Ball), error(Formal), forall(Generator), setup(Goal), cleanup(Goal), condition(Goal),
%  blocked(Reason) and nondet.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%! begin_tests(+Unit, +Options) is det.
%  As begin_tests/1, with setup(Goal), cleanup(Goal), condition(Goal) or blocked(Reason) for the whole unit.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    retractall(unit(Unit, _)),
    retractall(unit_test(Unit, _, _, _)),
    ( prolog_load_context(module, Module) -> true ; Module = user ),
    read_options(Module, Options, Own),
    assertz(unit(Unit, Own)),
    hook(Unit, Hook),
    asserta(Hook).

%! end_tests(+Unit) is det.
%  Closes the unit that begin_tests/1 opened.
end_tests(Unit) :-
    hook(Unit, Hook),
    (   retract(Hook)
    ->  true
    ;   existence_error(open_unit, Unit)
    ).

hook(Unit, user:(term_expansion(Clause, []) :- plunit:keep_test(Unit, Clause))).

keep_test(Unit, Clause) :-
    (   Clause = (Head :- Body)
    ->  true
    ;   Head = Clause,
        Body = true
    ),
    nonvar(Head),
    test_head(Head, Name, Given),
    prolog_load_context(module, Module),
    read_options(Module, Given, Options),
    assertz(unit_test(Unit, Name, Options, Module:Body)).

% The goals among the options run in the module that holds the test.
read_options(Module, Given, Options) :-
    flatten([Given], Flat),
    maplist(read_option(Module), Flat, Options).

read_option(Module, Given, Option) :-
    must_be(nonvar, Given),
    (   Given =.. [Name, Goal],
        memberchk(Name, [true, forall, setup, cleanup, condition])
    ->  Option =.. [Name, Module:Goal]
    ;   Option = Given
    ).

test_head(test(Name), Name, []).
test_head(test(Name, Options), Name, Options).

%! run_tests is semidet.
%  Runs every unit, and reports on standard error. Fails if a test does.
run_tests :-
    findall(Unit, unit(Unit, _), Units),
    run_tests(Units).

%! run_tests(+Which) is semidet.
%  As run_tests/0, for a Unit, a Unit:Test or a list of these.
run_tests(Which) :-
    flatten([Which], Choices),
    findall(Outcome, chosen_outcome(Choices, Outcome), Outcomes),
    maplist(count(Outcomes), [passed, failed(_), blocked], [Passed, Failed, Blocked]),
    format(user_error, '% ~d passed, ~d failed, ~d blocked~n', [Passed, Failed, Blocked]),
    Failed =:= 0.

count(Outcomes, Outcome, Count) :-
    aggregate_all(count, member(Outcome, Outcomes), Count).

chosen_outcome(Choices, Outcome) :-
    member(Choice, Choices),
    (   Choice = Unit:Name
    ->  true
    ;   Unit = Choice
    ),
    (   unit(Unit, Options)
    ->  guarded(Options, unit(Unit, Name), Outcome, Unit)
    ;   existence_error(unit_test, Unit)
    ).

unit_outcome(Unit, Name, Outcome) :-
    unit_test(Unit, Name, Options, Body),
    goal_option(forall, Options, Generator),
    call(Generator),
    guarded(Options, test(Unit:Name, Options, Body), Outcome, Unit:Name).

% The outcomes of a unit or a test, under the options that they have in common.
guarded(Options, Run, Outcome, Label) :-
    goal_option(condition, Options, Condition),
    goal_option(setup, Options, Setup),
    goal_option(cleanup, Options, Cleanup),
    (   memberchk(blocked(_), Options)
    ->  Outcome = blocked
    ;   once(Condition),
        attempt(Setup, Result),
        (   Result == true
        ->  findall(Each, run(Run, Each), Outcomes),
            attempt(Cleanup, _),
            member(Outcome, Outcomes)
        ;   report(Label, setup(Result), Outcome)
        )
    ).

% Not option/3, which would take the check `Name = Value` for an option.
goal_option(Name, Options, Goal) :-
    Option =.. [Name, Given],
    ( memberchk(Option, Options) -> Goal = Given ; Goal = true ).

run(unit(Unit, Name), Outcome) :-
    unit_outcome(Unit, Name, Outcome).
run(test(Label, Options, Body), Outcome) :-
    (   fault(Options, Body, Fault)
    ->  report(Label, Fault, Outcome)
    ;   Outcome = passed
    ).

report(Label, Fault, failed(Fault)) :-
    format(user_error, '% test ~q failed: ~q~n', [Label, Fault]).

attempt(Goal, Result) :-
    (   catch(Goal, Ball, true)
    ->  (   var(Ball)
        ->  Result = true
        ;   Result = threw(Ball)
        )
    ;   Result = false
    ).

% Fails if the test passes.
fault(Options, Body, Fault) :-
    goal_and_checks(Options, Body, Goal, Checks),
    attempt(Goal, Result),
    (   member(Option, Options),
        expectation(Option, Expected)
    ->  true
    ;   Expected = true
    ),
    (   \+ subsumes_term(Expected, Result)
    ->  Fault = expected(Expected, got(Result))
    ;   Result == true,
        member(Check, Checks),
        \+ attempt(Check, true)
    ->  Fault = wrong_answer(Check)
    ).

goal_and_checks(Options, Body, Goal, Checks) :-
    (   member(Option, Options),
        Option =.. [Kind, Comparison],
        memberchk(Kind, [all, set])
    ->  Comparison =.. [Compare, Template, Wanted],
        (   Kind == all
        ->  Goal = findall(Template, Body, Found),
            Expected = Wanted
        ;   Goal = aggregate_all(set(Template), Body, Found),
            sort(Wanted, Expected)
        ),
        Check =.. [Compare, Found, Expected],
        Checks = [Check]
    ;   Goal = Body,
        convlist(check, Options, Checks)
    ).

check(true(Module:Goal), Check) :-
    ( Module == user -> Check = Goal ; Check = Module:Goal ).
check(Check, Check) :-
    functor(Check, Name, 2),
    memberchk(Name, [=, ==, =:=, =@=]).

expectation(fail, false).
expectation(false, false).
expectation(throws(Ball), threw(Ball)).
expectation(exception(Ball), threw(Ball)).
expectation(error(Formal), threw(error(Formal, _))).
expectation(error(Formal, Context), threw(error(Formal, Context))).
