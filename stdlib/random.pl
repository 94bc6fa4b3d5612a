% Random numbers and choices, all drawn from the generator that set_random/1 seeds.

:- module(random,
          [ random/1, random/3, random_between/3, maybe/0, maybe/1, maybe/2, random_member/2, random_select/3,
            random_permutation/2, random_subseq/3, random_numlist/4, randseq/3, randset/3, setrand/1
          ]).

%! random(-Float) is det.
%  Float lies between 0 and 1.
random(Float) :-
    Float is random_float.

%! random(+Low, +High, -Number) is det.
%  Number is at least Low and less than High. It is an integer if they both are.
random(Low, High, Number) :-
    (   integer(Low),
        integer(High)
    ->  Number is Low+random(High-Low)
    ;   must_be(number, Low),
        must_be(number, High),
        Number is Low+(High-Low)*random_float
    ).

%! random_between(+Low, +High, -Integer) is semidet.
%  Integer is one of those from Low to High. Fails if there are none.
random_between(Low, High, Integer) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    Integer is Low+random(High-Low+1).

%! maybe is semidet.
%  Succeeds half of the time.
maybe :-
    maybe(1, 2).

%! maybe(+Probability) is semidet.
%  Succeeds with Probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%! maybe(+Chances, +Total) is semidet.
%  Succeeds in Chances out of Total cases.
maybe(Chances, Total) :-
    must_be(between(0, Total), Chances),
    random(Total) < Chances.

%! random_member(-Item, +List) is semidet.
%  Item is one of List. Fails if it is empty.
random_member(Item, List) :-
    random_index(List, Index),
    nth1(Index, List, Item).

%! random_select(?Item, ?List, ?Rest) is semidet.
%  Takes Item from a random place in List, leaving Rest; or puts it at a random place in Rest, giving List.
random_select(Item, List, Rest) :-
    (   is_list(List)
    ->  random_index(List, Index)
    ;   random_index([Item|Rest], Index)
    ),
    nth1(Index, List, Item, Rest).

random_index(List, Index) :-
    must_be(list, List),
    length(List, Length),
    random_between(1, Length, Index).

%! random_permutation(?List, ?Shuffled) is det.
%  Shuffled has the items of List in a random order. Either may be the one that is given.
random_permutation(List, Shuffled) :-
    (   is_list(List)
    ->  shuffle(List, Shuffled)
    ;   must_be(list, Shuffled),
        shuffle(Shuffled, List)
    ).

shuffle(List, Shuffled) :-
    with_random_keys(List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

with_random_keys([], []).
with_random_keys([Item|List], [Key-Item|Pairs]) :-
    Key is random_float,
    with_random_keys(List, Pairs).

%! random_subseq(+List, -Taken, -Left) is det.
%  Each item of List is as likely to be in Taken as in Left.
random_subseq(List, Taken, Left) :-
    partition(chosen(0.5), List, Taken, Left).

%! random_numlist(+Probability, +Low, +High, -List) is det.
%  Each integer from Low to High is in List with Probability.
random_numlist(Probability, Low, High, List) :-
    findall(Integer, between(Low, High, Integer), All),
    include(chosen(Probability), All, List).

chosen(Probability, _) :-
    maybe(Probability).

%! randseq(+Count, +High, -List) is semidet.
%  List has Count different integers from 1 to High, in a random order.
randseq(Count, High, List) :-
    randset(Count, High, Set),
    shuffle(Set, List).

%! randset(+Count, +High, -Set) is semidet.
%  Set has Count different integers from 1 to High, in order.
randset(Count, High, Set) :-
    must_be(nonneg, Count),
    Count =< High,
    Low is High-Count+1,
    findall(Limit, between(Low, High, Limit), Limits),
    foldl(draw, Limits, t, Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's method: a number that comes up again gives way to the limit, which no earlier draw could reach.
draw(Limit, Old, New) :-
    random_between(1, Limit, Integer),
    (   get_assoc(Integer, Old, _)
    ->  put_assoc(Limit, Old, true, New)
    ;   put_assoc(Integer, Old, true, New)
    ).

%! setrand(+Seed) is det.
%  Seeds the generator from any ground term.
setrand(Seed) :-
    must_be(ground, Seed),
    term_hash(Seed, Integer),
    set_random(seed(Integer)).
