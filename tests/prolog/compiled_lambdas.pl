% A lambda in a compiled clause means what it does when the clause's body is called as a term.
main :-
    forall(clause(case(Name, Interpreted), Body),
           (   answers(Compiled, case(Name, Compiled), These),
               answers(Interpreted, Body, Those),
               ( These == Those -> writeq(Name-These) ; writeq(wrong(Name, These, Those)) ),
               nl
           )).

answers(Template, Goal, Shown) :-
    catch(findall(Template, Goal, Shown), error(Shown, _), true),
    numbervars(Shown, 0, _).

case(plain, L) :- maplist([X, Y]>>(Y is X*2), [1, 2], L).
case(captures_ground, L) :- member(N, [10, 20]), maplist([X, Y]>>(Y is X+N), [1, 2], L).
case(captures_unbound, Z-L) :- maplist([X, Y]>>(Z = X, Y = Z), [1, 2], L).
case(captures_open, T-L) :- T = f(_), maplist([X, Y]>>(T = f(X), Y = T), [1, 2], L).
case(bound_on_the_way, L) :- maplist([X, Y]>>( var(Z) -> Y = X ; Y = Z ), [1, 2], [Z, Second]), L = [Z, Second].
case(free, Z) :- maplist({Z}/[X]>>(Z = X), [1, 1]).
case(free_only_here, L) :- member(L, [[1, 1], [1, 2]]), maplist({Z}/[X]>>(Z = X), L).
case(free_holds_captured, Z) :- F = f(Z), maplist({F}/[X]>>(Z = X), [1]).
case(names_used_twice, M) :- maplist([X, Y]>>(Y is X+1), [1], L), maplist([X, Y]>>(Y is X*3), L, M).
case(parameter_is_bound, L) :- X = 1, include([X]>>true, [1, 2], L).
case(nested, L) :- maplist([Row, Sum]>>foldl([X, A, B]>>(B is A+X+Row), [1, 2], 0, Sum), [10, 20], L).
case(left_over, L) :- maplist([X]>>succ(X), [1, 2], L).
case(cut_is_local, L) :- member(_, [a, b]), maplist([X]>>(member(X, [1, 2]), !), [L]).
case(body_is_captured, L) :- G = true, include([_]>>G, [1], L).
case(inside_findall, Ls) :- findall(L, ( member(N, [1, 2]), maplist([X, X-N]>>true, [a], L) ), Ls).
case(inside_bagof, Ls) :- N = 1, bagof(L, maplist([X, X-N]>>true, [a], L), Ls).
case(other_module, L) :- other:maplist([X, Y]>>own(X, Y), [1], L).
case(shares_ground, State) :- State = count(0), maplist([X]>>nb_setarg(1, State, X), [1, 2]).
case(not_callable, _) :- maplist([_]>>(fail, 1), [1]).
case(too_many_parameters, yes) :- \+ catch(maplist([_, _]>>true, [1]), error(domain_error(_, _), _), fail).

other:own(X, own(X)).
