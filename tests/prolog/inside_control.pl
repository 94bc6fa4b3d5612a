% Woken goals, exceptions and limits stay inside the construct that they arose in.
:- table allowed/1, caught/1, looped/1, looping/1, vague/1, free/1.
:- dynamic digit/1.

main :-
    findall(X, allowed(X), Allowed), writeln(Allowed),
    freeze(A, throw(ball)), catch(A = 1, ball, writeln(inner)),
    freeze(B, writeln(woken)), setup_call_cleanup(true, B = 1, writeln(cleanup)),
    setof(X, caught(X), Caught), writeln(Caught),
    forall(between(1, 100, N), assertz(digit(N))),
    catch(call_with_time_limit(0.05, spin), Late, true), writeln(Late),
    Goal = list_to_rbtree([], _),
    call_with_inference_limit((Goal, forever), 2, Result), writeln(Result),
    length(Choices, 45),
    foldl([_, Rest, ((true ; true), Rest)]>>true, Choices, fail, Search),
    catch(call_with_time_limit(0.05, Search), Endless, true), writeln(Endless),
    findall(X, looped(X), Looped), writeln(Looped),
    catch(vague(_), error(type_error(Type, _), _), true), writeln(Type),
    dif(C, 1), findall(C, free(C), Narrow), findall(D, free(D), All), writeln(Narrow-All),
    halves(40, Term),
    catch(assertz((huge :- write(Term))), error(Refusal, _), true), writeln(Refusal),
    catch('$catch_exit', error(existence_error(Kind, _), _), true), writeln(Kind).

allowed(X) :- dif(X, 1), X = 1.
allowed(2).

caught(X) :- catch(( caught(Y), Y == 1, throw(ball) ), ball, X = again).
caught(1).

looped(X) :- dif(X, 1), looping(X).
looping(X) :- looped(X).
looping(1).
looping(2).

vague(X) :- dif(X, 1).

free(1).
free(2).

spin :- digit(_), digit(_), digit(_), digit(_), digit(_), digit(_), fail.

forever :- forever.

halves(0, a) :- !.
halves(N, f(Half, Half)) :- M is N - 1, halves(M, Half).
