% The sum of the first 3,000 digits of pi, by Gibbons's spigot: sums, products and quotients of big integers.
digits(0, _, Sum, Sum) :- !.
digits(Left, s(Q, R, T, K, N, L), Before, Sum) :-
    (   4 * Q + R - T < N * T
    ->  Q1 is 10 * Q, R1 is 10 * (R - N * T), N1 is 10 * (3 * Q + R) // T - 10 * N, Fewer is Left - 1, After is Before + N,
        digits(Fewer, s(Q1, R1, T, K, N1, L), After, Sum)
    ;   Q1 is Q * K, R1 is (2 * Q + R) * L, T1 is T * L, K1 is K + 1, N1 is (Q * (7 * K + 2) + R * L) // T1, L1 is L + 2,
        digits(Left, s(Q1, R1, T1, K1, N1, L1), Before, Sum)
    ).
main :- digits(3000, s(1, 0, 1, 1, 3, 3), 0, Sum), write(spigot(Sum)), nl.
