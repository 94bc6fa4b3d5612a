% The program that rules.pl was learned on.

:- op(700, xfx, likes).

p(X) :- a(X).
p(X) :- b(X), \+ a(X), ( X == none -> fail ; true ).
Who likes What :- b(Who), member(What, ["tea", 'black coffee', [1.5, -1]]).

a(1).
b(2).
b('it''s "odd"\n').
b('$VAR'(1)).
b(größe(123456789012345678901234567890, - 1, (x :- y), {z})).
