% Code that several paths share, or come back to, finds its variables where it left them.

main :-
    findall(Key, shared(Key, y), Keys), writeln(Keys),
    detours(_, 1),
    once(assigned(f(old), Value)), writeln(Value),
    once(assigned_if(f(old), Other)), writeln(Other).

yes.
one(1).
any(_).

% Indexing compiles the first branch with a choicepoint and without.
shared(Key, Kept) :-
    (   Key = a, yes, one(Z), any(Z)
    ;   Key = b, writeln(Kept)
    ).

detours(X, Y) :-
    (   X = a, integer(Y)
    ->  ( Y > 0 -> append([1], [2], _) ; true ),
        nl
    ;   true
    ),
    writeln(Y).

assigned(Term, Value) :- Term = f(_), setarg(1, Term, new), Term = f(Value).
assigned(f(_), second).
assigned(g(_), third).

assigned_if(Term, Value) :- Term = f(_), ( var(Value) -> setarg(1, Term, new) ; true ), Term = f(Value).
assigned_if(f(_), second).
assigned_if(g(_), third).
