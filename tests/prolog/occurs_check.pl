% A unification that would make a cyclic term fails, and leaves none of its bindings behind.
main :-
    Term = f(X, Y),
    ( unify_with_occurs_check(Term, f(a, g(Y))) -> writeln(wrong) ; var(X), var(Y) -> writeln(undone) ; writeln(wrong) ),
    ( attempt(Term), Term =@= f(_, _) -> writeln(undone) ; writeln(wrong) ).

attempt(Term) :-
    arg(2, Term, Y),
    unify_with_occurs_check(Y, g(Y)),
    !,
    fail.
attempt(_).
