% Whatever is asked to make something past the memory limit refuses, and the program goes on. Heavy.
main :-
    forall(huge(Goal), catch(( Goal, writeln(made) ), error(resource_error(memory), _), true)),
    findnsols(100000000000, X, between(1, 20, X), Few),
    sum_list(Few, Sum),
    writeln(Sum).

huge(_ is 2**(2**40)).
huge(_ is 7**(10**9)).
huge(_ is 1<<(1<<40)).
huge(( X is 1<<200000000, _ is X*X )).
huge(( X is 1<<200000000, _ is lcm(X, X+1) )).
huge(( X is 1<<200000000, number_codes(X, _) )).
huge(( X is 1<<200000000, format(atom(_), "~2r", [X]) )).
huge(length(_, 1000000000)).
huge(functor(_, f, 200000000)).
huge(format(atom(_), "~*c", [1000000000, 0'x])).
huge(format(atom(_), "~t~1000000000|", [])).
huge(format(atom(_), "~1000000000f", [1.0])).
huge(tab(1000000000000)).
huge(( format(string(Text), "~*c", [20000000, 0'x]), string_chars(Text, _) )).
huge(( format(string(Text), "~*c", [20000000, 0'x]), string_bytes(Text, _, utf8) )).
huge(doubling("ab")).

doubling(Text) :-
    string_concat(Text, Text, Twice),
    doubling(Twice).
