% Counting, summing and collecting the answers of a goal.

:- module(aggregate, [aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2]).

:- meta_predicate
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    foreach(0, 0).

:- '$sensitive'(aggregate_all/3).

%! aggregate_all(+Operation, :Goal, -Result) is semidet.
%  Result sums up all the answers of Goal. Operation is count, sum(X), max(X), min(X), max(X, Witness),
%  min(X, Witness), bag(X), set(X), or a compound term of these. With no answers, max and min fail.
aggregate_all(Operation, Goal, Result) :-
    template(Operation, Template),
    (   is_running(Operation)
    ->  run(Operation, Template, Goal, Result)
    ;   findall(Template, Goal, Answers),
        summarise(Operation, Answers, Result)
    ).

% Keeps only the result so far, so that a goal with any number of answers needs little memory.
run(Operation, Template, Goal, Result) :-
    start(Operation, Start),
    State = state(Start),
    \+ ( call(Goal),
         arg(1, State, SoFar),
         step(Operation, Template, SoFar, Next),
         nb_setarg(1, State, Next),
         fail
       ),
    arg(1, State, End),
    finish(End, Result).

%! aggregate_all(+Operation, +Discriminator, :Goal, -Result) is semidet.
%  As aggregate_all/3, but answers that agree on Discriminator and on Operation's terms count once.
aggregate_all(Operation, Discriminator, Goal, Result) :-
    template(Operation, Template),
    findall(Discriminator-Template, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Answers),
    summarise(Operation, Answers, Result).

%! aggregate(+Operation, :Goal, -Result) is nondet.
%  As aggregate_all/3, once for each binding of the free variables of Goal, as bagof/3 groups them.
aggregate(Operation, Goal, Result) :-
    template(Operation, Template),
    bagof(Template, Goal, Answers),
    summarise(Operation, Answers, Result).

%! aggregate(+Operation, +Discriminator, :Goal, -Result) is nondet.
%  As aggregate_all/4, once for each binding of the free variables of Goal, as setof/3 groups them.
aggregate(Operation, Discriminator, Goal, Result) :-
    template(Operation, Template),
    setof(Discriminator-Template, Goal, Pairs),
    pairs_values(Pairs, Answers),
    summarise(Operation, Answers, Result).

% What an operation needs to know of each answer.
template(Operation, Template) :-
    must_be(callable, Operation),
    (   simple_template(Operation, Simple)
    ->  Template = Simple
    ;   Operation =.. [_, First|Rest]
    ->  maplist(template, [First|Rest], Template)
    ;   type_error(aggregate_template, Operation)
    ).

simple_template(count, 1).
simple_template(sum(Number), Number).
simple_template(max(Value), Value).
simple_template(min(Value), Value).
simple_template(max(Value, Witness), Value-Witness).
simple_template(min(Value, Witness), Value-Witness).
simple_template(bag(Item), Item).
simple_template(set(Item), Item).

summarise(bag(_), Answers, Result) :-
    !,
    Result = Answers.
summarise(set(_), Answers, Result) :-
    !,
    sort(Answers, Result).
summarise(Operation, Answers, Result) :-
    start(Operation, Start),
    !,
    foldl(take(Operation), Answers, Start, End),
    finish(End, Result).
summarise(Operation, Rows, Result) :-
    Operation =.. [Name|Operations],
    columns(Operations, Rows, Results),
    Result =.. [Name|Results].

columns([], _, []).
columns([Operation|Operations], Rows, [Result|Results]) :-
    maplist(first_and_rest, Rows, Column, Rests),
    summarise(Operation, Column, Result),
    columns(Operations, Rests, Results).

first_and_rest([First|Rest], First, Rest).

is_running(Operation) :-
    start(Operation, _).

start(count, 0).
start(sum(_), 0).
start(max(_), none).
start(min(_), none).
start(max(_, _), none).
start(min(_, _), none).

take(Operation, Answer, SoFar, Next) :-
    ( step(Operation, Answer, SoFar, Changed) -> Next = Changed ; Next = SoFar ).

% Fails if the answer changes nothing.
step(count, _, SoFar, Next) :-
    Next is SoFar+1.
step(sum(_), Number, SoFar, Next) :-
    Next is SoFar+Number.
step(max(_), Term, SoFar, Next) :-
    better(>, Term, SoFar, Value),
    ( number(Value) -> Next = Value ; Next = best(Value) ).
step(min(_), Term, SoFar, Next) :-
    better(<, Term, SoFar, Value),
    ( number(Value) -> Next = Value ; Next = best(Value) ).
step(max(_, _), Term-Witness, SoFar, max(Value, Witness)) :-
    better(>, Term, SoFar, Value).
step(min(_, _), Term-Witness, SoFar, min(Value, Witness)) :-
    better(<, Term, SoFar, Value).

% An arithmetic expression counts by its value, and any other term by the standard order.
better(Order, Term, SoFar, Value) :-
    (   number(Term)
    ->  Value = Term
    ;   catch(Value is Term, error(type_error(_, _), _), Value = Term)
    ),
    (   SoFar == none
    ->  true
    ;   ( number(SoFar) -> Best = SoFar ; arg(1, SoFar, Best) ),
        compare(Order, Value, Best)
    ).

finish(End, Result) :-
    (   End = best(Value)
    ->  Result = Value
    ;   End \== none,
        Result = End
    ).

%! foreach(:Generator, :Goal) is nondet.
%  The conjunction of Goal for each answer of Generator. Unlike forall/2, it can bind Goal's other variables.
foreach(Generator, Goal) :-
    term_variables(Generator, Own),
    term_variables(Own-Goal, All),
    append(Own, Shared, All),
    findall(Own, Generator, Answers),
    call_instances(Answers, instance(Own, Shared, Goal), Shared).

% A copy shares the ground parts of Goal, so a table that Goal changes in place is the caller's own.
call_instances([], _, _).
call_instances([Answer|Answers], General, Shared) :-
    copy_term_nat(General, Copy),
    Copy = instance(Answer, Shared, Goal),
    call(Goal),
    call_instances(Answers, General, Shared).
