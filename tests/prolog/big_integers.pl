% Compiled arithmetic works on big integers in place. It must agree with evaluating a term, which does not. Heavy.
main :-
    findall(Number, operand(Number), Numbers),
    forall(( member(X, Numbers), member(Y, Numbers) ), agree(X, Y)),
    forall(( member(Y, Numbers), member(Slip, [-1, 0, 1]), X is 12345*Y+Slip ), agree(X, Y)),
    writeln(in_place),
    forall(member(Base, [3, -6, 1000000007]), power_agrees(Base, 200001)),
    writeln(powers),
    forall(member(Bits-Others, [140000-140000, 300000-150000, 400000-399000]), divisor_agrees(Bits, Others)),
    writeln(divisors).

% Runs of ones and of zeros carry and borrow across many limbs.
operand(Number) :-
    member(Bits, [0, 1, 59, 60, 63, 64, 126, 127, 128, 250, 1024, 1088, 2048, 3200]),
    member(Magnitude, [1<<Bits-1, 1<<Bits, 1<<Bits+random(1<<Bits)]),
    member(Sign, [1, -1]),
    Number is Sign*Magnitude.

agree(X, Y) :-
    Sum is X+Y, Difference is X-Y, Product is X*Y,
    maplist(same, [X+Y, X-Y, X*Y], [Sum, Difference, Product]),
    Both is X/\Y, Either is X\/Y, One is X xor Y,
    maplist(same, [X/\Y, X\/Y, X xor Y], [Both, Either, One]),
    Places is Y mod 141-5, Up is X<<Places, Down is X>>Places,
    maplist(same, [X<<Places, X>>Places], [Up, Down]),
    (   Y == 0
    ->  true
    ;   Quotient is X//Y, Remainder is X rem Y, Modulo is X mod Y,
        maplist(same, [X//Y, X rem Y, X mod Y], [Quotient, Remainder, Modulo])
    ),
    ( X < Y -> Order = (<) ; X > Y -> Order = (>) ; Order = (=) ),
    ( compare(Order, X, Y) -> true ; writeln(wrong(X < Y)) ).

same(Expression, Value) :-
    ( Own is Expression, Own == Value -> true ; writeln(wrong(Expression)) ).

power_agrees(Base, Exponent) :-
    Base^Exponent mod 999999937 =:= powm(Base mod 999999937, Exponent, 999999937).

% The greatest common divisor of 2^A-1 and 2^B-1 is 2^gcd(A, B)-1, and powers of two primes have none.
divisor_agrees(Bits, Others) :-
    gcd(1<<Bits-1, 1<<Others-1) =:= 1<<gcd(Bits, Others)-1,
    Common is random(1<<5000)+1,
    gcd(Common*3^(Bits*5//8), -Common*5^(Others*3//7)) =:= Common.
