% Runs the queries of a generated program, and lists what they do.

:- dynamic event/1, fact/1, fact/2, rule/2.

%! trace(+How, -Events) is det.
%  Events are the first answers of each query, its notes, and how it ended.
trace(How, Events) :-
    retractall(event(_)),
    retractall(fact(_)),
    retractall(fact(_, _)),
    abolish_all_tables,
    nb_setval(kept, 0),
    forall(query(Goal), ( b_setval(undone, 0), catch(answers(How, Goal), Ball, note_ball(Ball)) )),
    findall(Event, event(Event), Events).

% A table gives its answers in no set order, but each only once.
answers(How, Goal) :-
    rule(_, _),
    !,
    findall(Goal, call(How, Goal), Answers),
    msort(Answers, Sorted),
    note(Sorted).
answers(How, Goal) :-
    forall(limit(12, call(How, Goal)), note(Goal)).

direct(Goal) :-
    call(Goal).

interpreted(Goal) :-
    call_with_depth_limit(Goal, 1000, _).

bottom_up(Goal) :-
    closure([], Facts),
    member(Goal, Facts).

closure(Known, Facts) :-
    findall(Head, ( rule(Head, Goals), hold(Goals, Known) ), Heads),
    sort(Heads, New),
    (   New == Known
    ->  Facts = Known
    ;   closure(New, Facts)
    ).

hold([], _).
hold([Goal|Goals], Known) :-
    (   Goal = (_ ; _)
    ->  call(Goal)
    ;   member(Goal, Known)
    ),
    hold(Goals, Known).

% Where a goal has two faults, either may be reported.
note_ball(error(_, _)) :-
    !,
    note(error).
note_ball(Ball) :-
    note(Ball).

note(Term) :-
    acyclic_term(Term),
    !,
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _),
    assertz(event(Copy)).
note(_) :-
    assertz(event(cyclic)).

% This makes hindsight compile the rest of every running clause again.
change_a_meaning :-
    current_prolog_flag(hindsight, true),
    !,
    subsumes_chk(_, a),
    assertz(subsumes_chk(a, b)),
    subsumes_chk(a, b),
    abolish(subsumes_chk/2).
change_a_meaning.

set_arguments :-
    functor(Box, box, 1),
    arg(1, Box, 0),
    (   setarg(1, Box, f(1)), note(Box), fail
    ;   nb_setarg(1, Box, f(2)), fail
    ;   note(Box)
    ).
