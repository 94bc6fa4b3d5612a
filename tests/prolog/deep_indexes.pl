% A large table finds the same clauses, in the same order, whichever parts of a call are given.
% Too heavy to run with a collection at every chance.
:- dynamic fact/3.

term(Term) :-
    member(A, [1, 2, 2.5, "s", _]),
    member(B, [a, [a, b], [a|_], _]),
    member(Term, [p(A, B), q(A, B), [A, B], p(B, f(A))]).
term(_).
term(atom).

fill :-
    findall(Term, term(Term), Terms),
    forall(( nth1(Number, Terms, Term), member(Second, [x, y, _]) ),
           (   Number mod 3 =:= 0
           ->  asserta(fact(Term, Second, Number))
           ;   assertz(fact(Term, Second, Number))
           )).

agrees :-
    findall(fact(A, B, C), fact(A, B, C), All),
    forall(( term(Term), member(Second, [x, _]) ),
           (   findall(Number, fact(Term, Second, Number), Found),
               findall(Number, member(fact(Term, Second, Number), All), Found)
           )),
    length(All, Count),
    writeln(Count).

main :-
    fill,
    agrees,
    retractall(fact(_, y, _)),
    agrees,
    fill,
    agrees.
