% Lists. The relations hold no cuts or mode tests, so they run in every direction and can be learned from.

:- module(lists,
          [ member/2, append/2, append/3, prefix/2, select/3, select/4, selectchk/3, selectchk/4, nextto/3, delete/3,
            nth0/3, nth1/3, nth0/4, nth1/4, last/2, same_length/2, proper_length/2, reverse/2, permutation/2,
            flatten/2, clumped/2, subseq/3, numlist/3, sum_list/2, sumlist/2, max_list/2, min_list/2, max_member/2,
            min_member/2, max_member/3, min_member/3, is_set/1, list_to_set/2, intersection/3, union/3, subset/2,
            subtract/3
          ]).

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

%! member(?Item, ?List) is nondet.
%  Item is in List.
member(Item, [First|Rest]) :-
    member_from(Rest, Item, First).

% Looking one item ahead leaves no choice behind the last.
member_from(_, Item, Item).
member_from([Next|Rest], Item, _) :-
    member_from(Rest, Item, Next).

%! append(?Front, ?Back, ?List) is nondet.
%  List is Front followed by Back.
append([], Back, Back).
append([Item|Front], Back, [Item|List]) :-
    append(Front, Back, List).

%! append(+Lists, ?List) is nondet.
%  List is all of Lists, end to end.
append(Lists, List) :-
    must_be(list, Lists),
    append_all(Lists, List).

append_all([], []).
append_all([Front|Lists], List) :-
    append(Front, Back, List),
    append_all(Lists, Back).

%! prefix(?Front, ?List) is nondet.
%  List starts with Front.
prefix(Front, List) :-
    append(Front, _, List).

%! select(?Item, ?List, ?Rest) is nondet.
%  Rest is List without one occurrence of Item.
select(Item, [First|List], Rest) :-
    select_from(List, First, Item, Rest).

select_from(List, Item, Item, List).
select_from([Next|List], First, Item, [First|Rest]) :-
    select_from(List, Next, Item, Rest).

%! select(?Old, ?Olds, ?New, ?News) is nondet.
%  News is Olds with New in the place of one occurrence of Old.
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [Item|Olds], New, [Item|News]) :-
    select(Old, Olds, New, News).

%! selectchk(?Item, +List, -Rest) is semidet.
%  Rest is List without the first item that unifies with Item.
selectchk(Item, List, Rest) :-
    select(Item, List, Found),
    !,
    Rest = Found.

%! selectchk(?Old, ?Olds, ?New, ?News) is semidet.
%  The first answer of select/4.
selectchk(Old, Olds, New, News) :-
    select(Old, Olds, New, News),
    !.

%! nextto(?Left, ?Right, ?List) is nondet.
%  Right comes straight after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|List]) :-
    nextto(Left, Right, List).

%! delete(+List, @Pattern, -Rest) is det.
%  Rest is List without the items that could unify with Pattern.
delete([], _, []).
delete([Item|List], Pattern, Rest) :-
    (   Item \= Pattern
    ->  Rest = [Item|Others]
    ;   Rest = Others
    ),
    delete(List, Pattern, Others).

%! nth0(?Index, ?List, ?Item) is nondet.
%  Item is at Index in List, counting from 0.
nth0(Index, List, Item) :-
    nth(Index, 0, List, Item).

%! nth1(?Index, ?List, ?Item) is nondet.
%  Item is at Index in List, counting from 1.
nth1(Index, List, Item) :-
    nth(Index, 1, List, Item).

nth(Index, Base, List, Item) :-
    var(Index),
    !,
    List = [First|Rest],
    numbered(Rest, First, Base, Index, Item).
nth(Index, Base, List, Item) :-
    distance(Index, Base, Distance),
    item_after(Distance, List, Item).

distance(Index, Base, Distance) :-
    (   integer(Index)
    ->  Index >= Base,
        Distance is Index-Base
    ;   must_be(integer, Index)
    ).

numbered(_, Item, Index, Index, Item).
numbered([Next|List], _, Here, Index, Item) :-
    There is Here+1,
    numbered(List, Next, There, Index, Item).

item_after(Distance, [First|List], Item) :-
    (   Distance =:= 0
    ->  Item = First
    ;   Left is Distance-1,
        item_after(Left, List, Item)
    ).

%! nth0(?Index, ?List, ?Item, ?Rest) is nondet.
%  Item is at Index in List, counting from 0, and Rest holds the other items.
nth0(Index, List, Item, Rest) :-
    nth(Index, 0, List, Item, Rest).

%! nth1(?Index, ?List, ?Item, ?Rest) is nondet.
%  Item is at Index in List, counting from 1, and Rest holds the other items.
nth1(Index, List, Item, Rest) :-
    nth(Index, 1, List, Item, Rest).

nth(Index, Base, List, Item, Rest) :-
    (   var(Index)
    ->  select_numbered(List, Item, Rest, Base, Index)
    ;   distance(Index, Base, Distance),
        select_after(Distance, List, Item, Rest)
    ).

select_numbered([Item|Rest], Item, Rest, Index, Index).
select_numbered([First|List], Item, [First|Rest], Here, Index) :-
    There is Here+1,
    select_numbered(List, Item, Rest, There, Index).

select_after(Distance, [First|List], Item, Rest) :-
    (   Distance =:= 0
    ->  Item = First,
        Rest = List
    ;   Left is Distance-1,
        Rest = [First|Others],
        select_after(Left, List, Item, Others)
    ).

%! last(?List, ?Item) is nondet.
%  Item ends List.
last([First|List], Item) :-
    last_from(List, First, Item).

last_from([], Item, Item).
last_from([Next|List], _, Item) :-
    last_from(List, Next, Item).

%! same_length(?These, ?Those) is nondet.
%  The two lists are equally long.
same_length([], []).
same_length([_|These], [_|Those]) :-
    same_length(These, Those).

%! proper_length(@List, -Length) is semidet.
%  List is a proper list of Length items.
proper_length(List, Length) :-
    is_list(List),
    length(List, Length).

%! reverse(?List, ?Reversed) is nondet.
%  Reversed has the items of List, from the last to the first.
reverse(List, Reversed) :-
    reverse_onto(List, [], Reversed, Reversed).

% The last argument counts the items of the result, so that the search ends when only the result is known.
reverse_onto([], Reversed, Reversed, []).
reverse_onto([Item|List], Done, Reversed, [_|Bound]) :-
    reverse_onto(List, [Item|Done], Reversed, Bound).

%! permutation(?List, ?Arranged) is nondet.
%  Arranged has the items of List in some order.
permutation(List, Arranged) :-
    same_length(List, Arranged),
    arrange(Arranged, List).

arrange([], []).
arrange([Item|Arranged], List) :-
    select(Item, List, Rest),
    arrange(Arranged, Rest).

%! flatten(+Nested, -Flat) is det.
%  Flat has the items of Nested and of the lists inside it, at any depth.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   Term == []
    ->  Leaves = Tail
    ;   nonvar(Term),
        Term = [First|Rest]
    ->  leaves(First, Leaves, Middle),
        leaves(Rest, Middle, Tail)
    ;   Leaves = [Term|Tail]
    ).

%! clumped(+Items, -Counts) is det.
%  Counts has an Item-Count pair for each run of identical Items.
clumped([], []).
clumped([Item|Items], [Item-Count|Counts]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Counts).

run_length([Next|Items], Item, Seen, Count, Rest) :-
    Next == Item,
    !,
    More is Seen+1,
    run_length(Items, Item, More, Count, Rest).
run_length(Rest, _, Count, Count, Rest).

%! subseq(?List, ?Taken, ?Left) is nondet.
%  Taken and Left share out the items of List, and keep their order.
subseq([], [], []).
subseq([Item|List], Taken, [Item|Left]) :-
    subseq(List, Taken, Left).
subseq([Item|List], [Item|Taken], Left) :-
    subseq(List, Taken, Left).

%! numlist(+Low, +High, -List) is semidet.
%  List has the integers from Low up to High. Fails if High is less than Low.
numlist(Low, High, List) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    count_up(Low, High, List).

count_up(Low, High, [Low|List]) :-
    (   Low < High
    ->  Next is Low+1,
        count_up(Next, High, List)
    ;   List = []
    ).

%! sum_list(+Numbers, -Sum) is det.
%  Sum is the sum of Numbers.
sum_list(Numbers, Sum) :-
    add_up(Numbers, 0, Sum).

%! sumlist(+Numbers, -Sum) is det.
%  An older name for sum_list/2.
sumlist(Numbers, Sum) :-
    add_up(Numbers, 0, Sum).

add_up([], Sum, Sum).
add_up([Number|Numbers], SoFar, Sum) :-
    Next is SoFar+Number,
    add_up(Numbers, Next, Sum).

%! max_list(+Numbers, -Max) is semidet.
%  Max is the largest of Numbers. Fails if there are none.
max_list([Number|Numbers], Max) :-
    largest(Numbers, Number, Max).

largest([], Max, Max).
largest([Number|Numbers], SoFar, Max) :-
    Next is max(SoFar, Number),
    largest(Numbers, Next, Max).

%! min_list(+Numbers, -Min) is semidet.
%  Min is the smallest of Numbers. Fails if there are none.
min_list([Number|Numbers], Min) :-
    smallest(Numbers, Number, Min).

smallest([], Min, Min).
smallest([Number|Numbers], SoFar, Min) :-
    Next is min(SoFar, Number),
    smallest(Numbers, Next, Min).

%! max_member(-Max, +List) is semidet.
%  Max is the last of the items of List in the standard order.
max_member(Max, [First|List]) :-
    extreme(List, >, First, Max).

%! min_member(-Min, +List) is semidet.
%  Min is the first of the items of List in the standard order.
min_member(Min, [First|List]) :-
    extreme(List, <, First, Min).

extreme([], _, Best, Best).
extreme([Item|List], Wanted, SoFar, Best) :-
    compare(Order, Item, SoFar),
    (   Order == Wanted
    ->  extreme(List, Wanted, Item, Best)
    ;   extreme(List, Wanted, SoFar, Best)
    ).

%! max_member(:AtMost, -Max, +List) is semidet.
%  Max is the largest item of List, where AtMost compares two items as @=< does.
max_member(AtMost, Max, [First|List]) :-
    foldl(larger(AtMost), List, First, Max).

larger(AtMost, Item, Best, Larger) :-
    (   call(AtMost, Item, Best)
    ->  Larger = Best
    ;   Larger = Item
    ).

%! min_member(:AtMost, -Min, +List) is semidet.
%  Min is the smallest item of List, where AtMost compares two items as @=< does.
min_member(AtMost, Min, [First|List]) :-
    foldl(smaller(AtMost), List, First, Min).

smaller(AtMost, Item, Best, Smaller) :-
    (   call(AtMost, Best, Item)
    ->  Smaller = Best
    ;   Smaller = Item
    ).

%! is_set(@List) is semidet.
%  List is a proper list in which no two items are identical.
is_set(List) :-
    is_list(List),
    sort(List, Distinct),
    same_length(List, Distinct).

%! list_to_set(+List, -Set) is det.
%  Set is List without the items that are identical to an earlier one.
list_to_set(List, Set) :-
    must_be(list, List),
    with_positions(List, 0, Placed),
    sort(1, @<, Placed, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([Item|List], Here, [Item-Here|Placed]) :-
    There is Here+1,
    with_positions(List, There, Placed).

%! intersection(+These, +Those, -Both) is det.
%  Both has the items of These that unify with one of Those.
intersection([], _, []).
intersection([Item|These], Those, Both) :-
    (   memberchk(Item, Those)
    ->  Both = [Item|Rest]
    ;   Both = Rest
    ),
    intersection(These, Those, Rest).

%! union(+These, +Those, -Either) is det.
%  Either has the items of These that unify with none of Those, and then Those.
union(These, Those, Either) :-
    subtract(These, Those, Only),
    append(Only, Those, Either).

%! subset(+These, +Those) is semidet.
%  Each of These unifies with one of Those.
subset([], _) :-
    !.
subset([Item|These], Those) :-
    memberchk(Item, Those),
    subset(These, Those).

%! subtract(+These, +Those, -Only) is det.
%  Only has the items of These that unify with none of Those.
subtract([], _, []).
subtract([Item|These], Those, Only) :-
    (   memberchk(Item, Those)
    ->  Only = Rest
    ;   Only = [Item|Rest]
    ),
    subtract(These, Those, Rest).
