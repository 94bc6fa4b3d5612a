% Clauses that are already running see the first attributed variable, and a name's new meaning.

% Nothing here names a constraint: each comes from text.
constrain(Text, X) :-
    atom_to_term(Text, Goal, ['X' = X]),
    call(Goal).

show(Term) :-
    writeq(Term),
    nl.

pick(X, first) :- constrain('dif(X, a)', X), fail.
pick(X, second) :- constrain('dif(X, a)', X), ( X = a -> show(wrong) ; X = b ).
pick(_, third) :- constrain('dif(X, a)', X), X = a, !.
pick(_, fourth).

nested(0, X, X) :-
    !,
    forall(pick(Y, Which), ( copy_term(Y, Z, _), numbervars(Z, 0, _), show(Which-Z) )),
    constrain('freeze(X, X > 2)', X).
nested(N, X, Y) :-
    M is N - 1,
    (   member(Way, [left, right]),
        nested(M, X, _),
        show(Way-N),
        (   N < 3
        ->  \+ X = N
        ;   X = N, !
        ),
        Y = X
    ;   show(never)
    ).

own_meaning :-
    last([1, 2], Before),
    assertz(last(_, mine)),
    last([1, 2], After),
    show(Before-After).

:- prolog_load_context(directory, Here), assertz(folder(Here)).

imported :-
    folder(Here),
    use_module(Here/parts/late),
    late(X),
    show(X).

main :-
    nested(3, _, Value),
    show(Value),
    own_meaning,
    imported.
