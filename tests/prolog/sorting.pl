% Sorting goes by digests of the keys. It must agree with a stable sort that only compares terms. Heavy.
main :-
    forall(( shape(Shape), member(Length, [0, 5, 40, 600]) ), agrees(Shape, Length)),
    writeln(agreed).

shape(Shape) :-
    member(Leaf, [integer, wide, float, atom, string, any]),
    member(Shape, [Leaf, pair(few, Leaf), pair(Leaf, Leaf), list(Leaf), deep(12, Leaf)]).

term(few, Term) :- random_between(0, 1, Term).
term(integer, Term) :- random_between(-20, 20, Term).
term(wide, Term) :- random_member(Bits, [1, 59, 60, 70]), Term is (random(5)-2)<<Bits.
term(float, Term) :- random_member(Value, [-0.0, 0.0, inf, -inf, random(9)/4-1.0]), Term is Value.
term(atom, Term) :- term(string, String), atom_string(Term, String).
term(string, Term) :-
    random_member(Start, ["", "abcdef", "abcdefg", "abcdefgabcdefg"]),
    findall(Code, ( between(1, 2, _), maybe, random_member(Code, [0, 0'a, 0xe9]) ), Codes),
    string_concat(Start, Codes, Term).
term(any, Term) :- random_member(Shape, [integer, float, atom, string, list(few)]), term(Shape, Term).
term(pair(Left, Right), This-That) :- term(Left, This), term(Right, That).
term(list(Leaf), Term) :- random_between(1, 3, Length), length(Term, Length), maplist(term(Leaf), Term).
term(deep(Depth, Leaf), f(Term)) :- ( Depth > 0 -> Left is Depth-1, term(deep(Left, Leaf), Term) ; term(Leaf, Term) ).

agrees(Shape, Length) :-
    findall(Key-Number, ( between(1, Length, Number), term(Shape, Key) ), Pairs),
    forall(member(Order, [@<, @=<, @>, @>=]),
           ( sort(1, Order, Pairs, Sorted), predsort(by(Order), Pairs, Sorted) -> true ; writeln(wrong(Shape, Order)) )),
    pairs_keys(Pairs, Keys),
    ( sort(Keys, Set), predsort(compare, Keys, Set) -> true ; writeln(wrong(Shape)) ).

by(Order, Result, This-Here, That-There) :-
    ( memberchk(Order, [@<, @=<]) -> compare(Found, This, That) ; compare(Found, That, This) ),
    ( Found == (=), memberchk(Order, [@=<, @>=]) -> compare(Result, Here, There) ; Result = Found ).
