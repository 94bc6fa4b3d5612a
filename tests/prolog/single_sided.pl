% A rule with => matches without binding the call, and commits. It is an error if none matches.
main :-
    forall(member(Goal, [ size([a, b], 0, _), size([a|_], 0, _), size(none, 0, _), same(X, X, _), same(_, _, _),
                          same(f(g(1), 2.0), "s", _), same(f(_, 2.0), "s", _), never(1), never(-1) ]),
           (   catch(( Goal -> Shown = Goal ; Shown = failed ), error(Shown, _), true),
               \+ \+ ( numbervars(Shown, 0, _), print(Shown), nl )
           )).

size([], Size, Total) => Total = Size.
size([_|Rest], Size, Total) => Next is Size+1, size(Rest, Next, Total).

same(X, X, How) => How = identical.
same(f(g(_), 2.0), "s", How) => How = nested.

never(X), X > 0 => fail.
