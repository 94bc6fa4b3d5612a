% Relations on integers that are not one evaluable function.

:- module(integers, [divmod/4, nth_integer_root_and_remainder/4, rational/1]).

%! divmod(+Dividend, +Divisor, -Quotient, -Remainder) is det.
%  Quotient is Dividend div Divisor, and Remainder is Dividend mod Divisor.
divmod(Dividend, Divisor, Quotient, Remainder) :-
    Quotient is Dividend div Divisor,
    Remainder is Dividend mod Divisor.

%! nth_integer_root_and_remainder(+Degree, +Integer, -Root, -Remainder) is det.
%  Integer is Root to the power Degree plus Remainder, with Root as far from zero as it can be.
nth_integer_root_and_remainder(Degree, Integer, Root, Remainder) :-
    must_be(positive_integer, Degree),
    ( Degree mod 2 =:= 0 -> must_be(nonneg, Integer) ; must_be(integer, Integer) ),
    Size is abs(Integer),
    ( Size =:= 0 -> Found = 0 ; Guess is 1 << (msb(Size)//Degree+1), newton(Degree, Size, Guess, Found) ),
    Root is sign(Integer)*Found,
    Remainder is Integer-Root^Degree.

newton(Degree, Size, Guess, Root) :-
    Next is ((Degree-1)*Guess+Size//Guess^(Degree-1))//Degree,
    ( Next >= Guess -> Root = Guess ; newton(Degree, Size, Next, Root) ).

%! rational(?Term) is semidet.
%  Term is an integer, since there are no other rational numbers.
rational(Term) :-
    integer(Term).
