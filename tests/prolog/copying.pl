% copy_term/2 renames variables, and shares the parts that have none. duplicate_term/2 shares nothing.
main :-
    Term = f(X, g(a, [1, 2]), [Y, X|Y], h(g(b), Y)),
    copy_term(Term, Copy),
    duplicate_term(Term, Duplicate),
    forall(member(Other, [Copy, Duplicate]),
           (   Term =@= Other,
               term_variables(Term-Other, [_, _, _, _]),
               findall(Number, ( arg(Number, Term, This), arg(Number, Other, That), same_term(This, That) ), Shared),
               writeln(Shared)
           )),
    Cyclic = f(Cyclic, X),
    copy_term(Cyclic, f(Inner, New)),
    Inner = f(_, Again),
    ( New == Again, New \== X -> writeln(cyclic) ; writeln(wrong) ),
    put_attr(Y, colour, red),
    copy_term(X-Y, _-Kept),
    copy_term_nat(X-Y, _-Plain),
    ( get_attr(Kept, colour, red), \+ attvar(Plain), var(X) -> writeln(attributes) ; writeln(wrong) ).
