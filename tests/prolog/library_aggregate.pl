% Prints the answers of each case, or its error.
main :-
    forall(case(Answer, Goal),
           ( catch(findall(Answer, Goal, Shown), error(Shown, _), true), numbervars(Shown, 0, _), writeq(Shown), nl )).

case(R, aggregate_all(count, age(_, _, _), R)).
case(R, aggregate_all(sum(A), age(_, _, A), R)).
case(R, aggregate_all(max(A), age(_, _, A), R)).
case(R, aggregate_all(min(A), age(_, _, A), R)).
case(R, aggregate_all(max(A*2), age(_, _, A), R)).
case(R, aggregate_all(max(A, N), age(N, _, A), R)).
case(R, aggregate_all(min(A, N), age(N, _, A), R)).
case(R, aggregate_all(bag(A), age(_, _, A), R)).
case(R, aggregate_all(set(A), age(_, _, A), R)).
case(R, aggregate_all(r(count, max(A), bag(N)), age(N, _, A), R)).
case(R, (member(O, [count,sum(X),max(X),bag(X)]), aggregate_all(O, fail, R))).
case(R, aggregate_all(count, A, age(_, _, A), R)).
case(T-R, aggregate(sum(A), N^age(N, T, A), R)).
case(T-R, aggregate(count, A, N^age(N, T, A), R)).
case(R, aggregate(count, fail, R)).
case(L, (length(L, 2), foreach(between(1, 2, I), nth1(I, L, I)))).
case(P, (ht_new(T), foreach(between(1, 3, I), ht_put(T, I, I)), ht_pairs(T, P))).

age(ann, red, 30).
age(bob, blue, 25).
age(cy, red, 30).
age(di, blue, 41).
