% Tabled predicates end under any recursion, and keep the best answers when they have modes.
:- table left/2, right/2, double/2, even/1, odd/1, fib/2, expression//1, risky/1, married/2, wins/1.
:- table distance(_, _, min), longest(_, max), route(_, _, lattice(shorter/3)).

main :-
    forall(member(Name, [left, right, double]), show(Name, X-Y, call(Name, X, Y))),
    show(from_one, Y, right(b, Y)),
    show(mutual, N, even(N)),
    show(fib, F, fib(90, F)),
    show(grammar, T, phrase(expression(T), [1, +, 2, +, 3])),
    show(married, A-B, married(A, B)),
    show(min, To-D, distance(a, To, D)),
    show(bound_minimum, yes, distance(a, c, 9)),
    show(max, K-V, longest(K, V)),
    show(lattice, P, route(a, d, P)),
    show(error_drops_the_table, E, catch(risky(_), E, true)),
    show(and_raises_again, E, catch(risky(_), E, true)),
    show(negation_of_a_complete_table, N, ( member(N, [0, 1, 2]), wins(N) )),
    show(negation_in_a_loop, E, catch(wins(circle), error(E, _), true)),
    show(abolished_while_read, Y, (left(a, Y), abolish_all_tables)).

wins(N) :- move(N, M), \+ wins(M).
move(1, 0).
move(2, 1).
move(circle, circle).

edge(a, b, 1).
edge(b, c, 2).
edge(c, a, 1).
edge(a, c, 9).
edge(c, d, 1).

left(X, Y) :- left(X, Z), edge(Z, Y, _).
left(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Z, _), right(Z, Y).
right(X, Y) :- edge(X, Y, _).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- edge(X, Y, _).

even(0).
even(N) :- odd(M), M < 8, N is M + 1.
odd(N) :- even(M), N is M + 1.

fib(N, F) :- N < 2, !, F = N.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.

expression(A + B) --> expression(A), [+, B].
expression(N) --> [N].

married(ann, tom).
married(X, Y) :- married(Y, X).

distance(X, Y, D) :- edge(X, Y, D).
distance(X, Y, D) :- distance(X, Z, A), edge(Z, Y, B), D is A + B.

longest(From, Length) :- edge(From, _, Length).

route(X, Y, [X, Y]) :- edge(X, Y, _).
route(X, Y, [X|Path]) :- edge(X, Z, _), route(Z, Y, Path).
shorter(A, B, Best) :- length(A, M), length(B, N), ( M =< N -> Best = A ; Best = B ).

risky(1).
risky(N) :- risky(M), ( M < 3 -> N is M + 1 ; throw(too_far) ).

show(Label, Template, Goal) :-
    findall(Template, Goal, Answers), msort(Answers, Sorted),
    writeq(Label-Sorted), nl.
