% The goal of ~@ leaves no binding and can fail the whole call. A listing reads back as the clauses that it shows.
:- dynamic stored/2.

stored('$VAR'(1), _).

main :-
    format("~@~n", [( X = bound, write(X) )]),
    ( var(X) -> writeln(unbound) ; writeln(wrong) ),
    ( format("never~@", [fail]) -> writeln(wrong) ; writeln(failed) ),
    listing(stored/2),
    portray_clause(named('$VAR'(1))).
