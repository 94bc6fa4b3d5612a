% Arguments that a predicate is unlikely to expect. Each goal makes one.

:- dynamic(awkward/1).

awkward(_).
awkward(X) :- freeze(X, true).
awkward(0).
awkward(1).
awkward(2).
awkward(-1).
awkward(36).
awkward(0xd800).
awkward(0x110000).
awkward(268435455).
awkward(4294967296).
awkward(1152921504606846975).
awkward(-1152921504606846976).
awkward(9223372036854775807).
awkward(-9223372036854775808).
awkward(X) :- X is 10**40.
awkward(X) :- X is -(7**500).
awkward(0.5).
awkward(-0.0).
awkward(1.0e308).
awkward(X) :- X is inf.
awkward(X) :- X is nan.
awkward([]).
awkward('').
awkward(a).
awkward(atom).
awkward(true).
awkward(user).
awkward(user_input).
awkward(user_output).
awkward(utf8).
awkward(xfy).
awkward(@<).
awkward('é\0\😀').
awkward("").
awkward("naïve, 12").
awkward("~w~a~t~*c~`é").
awkward("~*|~*e").
awkward("~999999999999999999999+").
awkward("f(X, 0'").
awkward(X) :- format(atom(X), "~`αt~300|", []).
awkward(X) :- format(string(X), "~`9t~300|", []).
awkward([_]).
awkward([a, b]).
awkward([0'1, 0'2]).
awkward([-1, 4294967296]).
awkward([b-1, a-_]).
awkward([a|_]).
awkward([a|b]).
awkward([quoted(_), max_depth(-1)]).
awkward([max_depth(1), priority(4294967296), variable_names(['X' = _])]).
awkward(X) :- numlist(1, 2000, X).
awkward(X) :- X = [a|X].
awkward(X) :- X = [0'a, 0'b|X].
awkward(X) :- X = [X].
awkward(X) :- X = f(X, _).
awkward(X) :- X = X+1.
awkward(X) :- X = (true, X).
awkward(X) :- X = m:X.
awkward(X) :- X = X/a.
awkward(X) :- X = _^X.
awkward(X) :- nested(20000, -, X).
awkward(X) :- nested(20000, \+, X).
awkward(X) :- doubled(80, f, X).
awkward(X) :- doubled(80, '.', X).
awkward(X) :- functor(X, wide, 70000).
awkward(f(_)).
awkward(_:_).
awkward(1:a).
awkward(a/1).
awkward(a/ -1).
awkward(a//4294967296).
awkward((a :- 1)).
awkward((a --> [b|_])).
awkward(2**(2**40)).
awkward(1<<(1<<40)).
awkward(atom(_)).
awkward(codes(_, _)).
awkward(digit(_)).
awkward(to_lower(-1)).
awkward('$VAR'(-1)).
awkward('$stream'(-1)).
awkward('$stream'(99)).
awkward('$clause'(-1, -1)).
awkward('$clause'(0, 0)).

nested(0, _, _) :-
    !.
nested(Depth, Name, Term) :-
    Term =.. [Name, Inner],
    Left is Depth-1,
    nested(Left, Name, Inner).

% A term that is small on the heap, and far too large to write out.
doubled(0, _, a) :-
    !.
doubled(Depth, Name, Term) :-
    Term =.. [Name, Half, Half],
    Left is Depth-1,
    doubled(Left, Name, Half).

:- forall(clause(awkward(Term), Body), ( flag(kinds, Number, Number+1), assertz((kind(Number, Term) :- Body)) )).

% Asks for a few answers of Name on arguments of these kinds. Any error will do.
try(Name, Kinds) :-
    maplist(kind, Kinds, Arguments),
    Goal =.. [Name|Arguments],
    catch(forall(limit(3, Goal), true), _, true).
