% Copying, taking apart, comparing and numbering 200,000 small terms.
rule(I, (path(X, Y, I) :- edge(X, Z, [a, b, c]), path(Z, Y, f(I)))).
size(Term, Before, After) :- ( compound(Term) -> Term =.. [_|Parts], Next is Before + 1, foldl(size, Parts, Next, After) ; After = Before ).
round(I, N) :-
    rule(I, Rule), copy_term(Rule, Copy), Rule =@= Copy, term_variables(Copy, Variables), length(Variables, A),
    numbervars(Copy, 0, B), subsumes_term(Rule, Copy), size(Copy, 0, C), N is A + B + C.
main :- aggregate_all(sum(N), (between(1, 200000, I), round(I, N)), Sum), write(terms(Sum)), nl.
