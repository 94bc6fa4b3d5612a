% A call sees the clauses that it started with, however many come and go meanwhile.
% Too heavy to run with a collection at every chance.
:- dynamic item/2.

churn(0) :- !.
churn(N) :-
    Key is N mod 3,
    ( N mod 2 =:= 0 -> asserta(item(Key, new(N))) ; assertz(item(Key, new(N))) ),
    ( N mod 250 =:= 0 -> true ; retract(item(Key, new(N))) ),
    !,
    M is N - 1,
    churn(M).

same(Key) :-
    findall(Value, item(Key, Value), Before),
    findall(Value, ( item(Key, Value), ignore(retract(item(_, old(_)))), churn(600) ), Before),
    length(Before, Count),
    writeln(Count).

fill :-
    forall(between(1, 30, N), ( Key is N mod 3, assertz(item(Key, old(N))) )),
    assertz(item(_, open)).

main :-
    forall(member(Key, [1, _, 2]), ( fill, same(Key) )).
