% Tests in a module see its private predicates, and a check of the form X = Value is not taken for an option.
:- module(tested, [main/0]).

hidden(1).

:- begin_tests(private).
test(body, X = 1) :- hidden(X).
test(options, [setup(hidden(_)), forall(hidden(X)), true(hidden(X))]) :- true.
:- end_tests(private).

main :- ( run_tests -> writeln(passed) ; writeln(failed) ).
