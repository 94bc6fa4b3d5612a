% min/2 and max/2 do not depend on the order of a NaN or of the two zeros.
main :-
    forall(member(Expression, [ max(nan, 1), max(1, nan), min(nan, 1.0), min(1.0, nan), max(-0.0, 0.0), max(0.0, -0.0),
                                min(-0.0, 0.0), min(0.0, -0.0), erf(0), erfc(0), lgamma(1) ]),
           ( Value is Expression, writeln(Value) )).
