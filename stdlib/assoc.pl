% Maps from keys to values, as AVL trees.
%
% The empty tree is `t`. Any other is t(Key, Value, Balance, Left, Right), where Balance is `<` if Left is one level
% deeper than Right, `>` if Right is, and `-` if they are level.

:- module(assoc,
          [ empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, gen_assoc/3, put_assoc/4, del_assoc/4,
            del_min_assoc/4, del_max_assoc/4, min_assoc/3, max_assoc/3, list_to_assoc/2, ord_list_to_assoc/2,
            assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2, map_assoc/2, map_assoc/3
          ]).

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

%! empty_assoc(?Assoc) is semidet.
%  Assoc has no keys.
empty_assoc(t).

%! is_assoc(@Term) is semidet.
%  Term is a balanced tree whose keys are in order.
is_assoc(Term) :-
    height(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

height(Tree, Height) :-
    nonvar(Tree),
    (   Tree == t
    ->  Height = 0
    ;   Tree = t(_, _, Balance, Left, Right),
        height(Left, LeftHeight),
        height(Right, RightHeight),
        balanced(LeftHeight, RightHeight, Expected, Height),
        Balance == Expected
    ).

balanced(LeftHeight, RightHeight, Balance, Height) :-
    Difference is RightHeight-LeftHeight,
    balance(Difference, Balance),
    Height is max(LeftHeight, RightHeight)+1.

balance(-1, <).
balance(0, -).
balance(1, >).

must_be_assoc(Term) :-
    (   var(Term)
    ->  instantiation_error(Term)
    ;   Term = t(_, _, _, _, _)
    ->  true
    ;   Term == t
    ->  true
    ;   type_error(assoc, Term)
    ).

%! get_assoc(+Key, +Assoc, -Value) is semidet.
%  Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :-
    must_be_assoc(Assoc),
    find(Assoc, Key, Value).

find(t(Here, Stored, _, Left, Right), Key, Value) :-
    compare(Order, Key, Here),
    (   Order == (<)
    ->  find(Left, Key, Value)
    ;   Order == (>)
    ->  find(Right, Key, Value)
    ;   Value = Stored
    ).

%! get_assoc(+Key, +Old, ?OldValue, -New, ?NewValue) is semidet.
%  Old maps Key to OldValue, and New is Old with NewValue in its place.
get_assoc(Key, Old, OldValue, New, NewValue) :-
    get_assoc(Key, Old, OldValue),
    insert(Old, Key, NewValue, New, _).

%! gen_assoc(?Key, +Assoc, ?Value) is nondet.
%  Assoc maps Key to Value. The keys come in ascending order.
gen_assoc(Key, Assoc, Value) :-
    must_be_assoc(Assoc),
    (   ground(Key)
    ->  find(Assoc, Key, Value)
    ;   entry(Assoc, Key, Value)
    ).

entry(t(Here, Stored, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = Here,
        Value = Stored
    ;   entry(Right, Key, Value)
    ).

%! put_assoc(+Key, +Old, +Value, -New) is det.
%  New is Old with Key mapped to Value.
put_assoc(Key, Old, Value, New) :-
    must_be_assoc(Old),
    insert(Old, Key, Value, New, _).

% The last argument says what has become of the height: it is the same, or the tree grew or shrank.
insert(t, Key, Value, t(Key, Value, -, t, t), grew).
insert(t(Here, Stored, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, Here),
    (   Order == (<)
    ->  insert(Left, Key, Value, NewLeft, Below),
        left_changed(Below, Here, Stored, Balance, NewLeft, Right, Tree, Change)
    ;   Order == (>)
    ->  insert(Right, Key, Value, NewRight, Below),
        right_changed(Below, Here, Stored, Balance, Left, NewRight, Tree, Change)
    ;   Tree = t(Here, Value, Balance, Left, Right),
        Change = same
    ).

%! del_assoc(+Key, +Old, ?Value, -New) is semidet.
%  Old maps Key to Value, and New is Old without Key.
del_assoc(Key, Old, Value, New) :-
    must_be_assoc(Old),
    remove(Old, Key, Value, New, _).

remove(t(Here, Stored, Balance, Left, Right), Key, Value, Tree, Change) :-
    compare(Order, Key, Here),
    (   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, Below),
        left_changed(Below, Here, Stored, Balance, NewLeft, Right, Tree, Change)
    ;   Order == (>)
    ->  remove(Right, Key, Value, NewRight, Below),
        right_changed(Below, Here, Stored, Balance, Left, NewRight, Tree, Change)
    ;   Value = Stored,
        (   remove_first(Right, NextKey, NextValue, NewRight, Below)
        ->  right_changed(Below, NextKey, NextValue, Balance, Left, NewRight, Tree, Change)
        ;   Tree = Left,
            Change = shrank
        )
    ).

%! del_min_assoc(+Old, ?Key, ?Value, -New) is semidet.
%  Key is the smallest key of Old, with Value, and New is Old without it.
del_min_assoc(Old, Key, Value, New) :-
    must_be_assoc(Old),
    remove_first(Old, Key, Value, New, _).

remove_first(t(Here, Stored, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Left == t
    ->  Key = Here,
        Value = Stored,
        Tree = Right,
        Change = shrank
    ;   remove_first(Left, Key, Value, NewLeft, Below),
        left_changed(Below, Here, Stored, Balance, NewLeft, Right, Tree, Change)
    ).

%! del_max_assoc(+Old, ?Key, ?Value, -New) is semidet.
%  Key is the largest key of Old, with Value, and New is Old without it.
del_max_assoc(Old, Key, Value, New) :-
    max_assoc(Old, Key, Value),
    remove(Old, Key, _, New, _).

left_changed(same, Key, Value, Balance, Left, Right, t(Key, Value, Balance, Left, Right), same).
left_changed(grew, Key, Value, Balance, Left, Right, Tree, Change) :-
    lean_left(Balance, Key, Value, Left, Right, Tree),
    change_if_level(Tree, same, grew, Change).
left_changed(shrank, Key, Value, Balance, Left, Right, Tree, Change) :-
    lean_right(Balance, Key, Value, Left, Right, Tree),
    change_if_level(Tree, shrank, same, Change).

right_changed(same, Key, Value, Balance, Left, Right, t(Key, Value, Balance, Left, Right), same).
right_changed(grew, Key, Value, Balance, Left, Right, Tree, Change) :-
    lean_right(Balance, Key, Value, Left, Right, Tree),
    change_if_level(Tree, same, grew, Change).
right_changed(shrank, Key, Value, Balance, Left, Right, Tree, Change) :-
    lean_left(Balance, Key, Value, Left, Right, Tree),
    change_if_level(Tree, shrank, same, Change).

change_if_level(t(_, _, Balance, _, _), IfLevel, Otherwise, Change) :-
    (   Balance == (-)
    ->  Change = IfLevel
    ;   Change = Otherwise
    ).

% The left side has gained a level on the right since the node had this balance.
lean_left(>, Key, Value, Left, Right, t(Key, Value, -, Left, Right)).
lean_left(-, Key, Value, Left, Right, t(Key, Value, <, Left, Right)).
lean_left(<, Key, Value, t(K, V, Balance, Outer, Inner), Right, Tree) :-
    rotate_right(Balance, K, V, Outer, Inner, Key, Value, Right, Tree).

lean_right(<, Key, Value, Left, Right, t(Key, Value, -, Left, Right)).
lean_right(-, Key, Value, Left, Right, t(Key, Value, >, Left, Right)).
lean_right(>, Key, Value, Left, t(K, V, Balance, Inner, Outer), Tree) :-
    rotate_left(Balance, Key, Value, Left, Inner, K, V, Outer, Tree).

% In a rotation the keys K1 and K2, and the subtrees A, B and C, are in ascending order.
rotate_right(<, K1, V1, A, B, K2, V2, C, t(K1, V1, -, A, t(K2, V2, -, B, C))).
rotate_right(-, K1, V1, A, B, K2, V2, C, t(K1, V1, >, A, t(K2, V2, <, B, C))).
rotate_right(>, K1, V1, A, B, K2, V2, C, Tree) :-
    raise_middle(K1, V1, A, B, K2, V2, C, Tree).

rotate_left(>, K1, V1, A, B, K2, V2, C, t(K2, V2, -, t(K1, V1, -, A, B), C)).
rotate_left(-, K1, V1, A, B, K2, V2, C, t(K2, V2, <, t(K1, V1, >, A, B), C)).
rotate_left(<, K1, V1, A, B, K2, V2, C, Tree) :-
    raise_middle(K1, V1, A, B, K2, V2, C, Tree).

raise_middle(K1, V1, A, t(Key, Value, Balance, Low, High), K2, V2, C, t(Key, Value, -, Left, Right)) :-
    halves(Balance, LeftBalance, RightBalance),
    Left = t(K1, V1, LeftBalance, A, Low),
    Right = t(K2, V2, RightBalance, High, C).

halves(<, -, >).
halves(-, -, -).
halves(>, <, -).

%! min_assoc(+Assoc, -Key, -Value) is semidet.
%  Key is the smallest key of Assoc, and Value is its value.
min_assoc(Assoc, Key, Value) :-
    must_be_assoc(Assoc),
    Assoc = t(Here, Stored, _, Left, _),
    (   Left == t
    ->  Key-Value = Here-Stored
    ;   min_assoc(Left, Key, Value)
    ).

%! max_assoc(+Assoc, -Key, -Value) is semidet.
%  Key is the largest key of Assoc, and Value is its value.
max_assoc(Assoc, Key, Value) :-
    must_be_assoc(Assoc),
    Assoc = t(Here, Stored, _, _, Right),
    (   Right == t
    ->  Key-Value = Here-Stored
    ;   max_assoc(Right, Key, Value)
    ).

%! list_to_assoc(+Pairs, -Assoc) is det.
%  Assoc holds the Key-Value Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    from_sorted(Sorted, Assoc, unique_key_pairs, Pairs).

%! ord_list_to_assoc(+Pairs, -Assoc) is det.
%  Assoc holds the Key-Value Pairs, whose keys must ascend.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    from_sorted(Pairs, Assoc, key_ordered_pairs, Pairs).

from_sorted(Sorted, Assoc, Domain, Culprit) :-
    (   pairs_keys(Sorted, Keys),
        is_ordset(Keys)
    ->  length(Sorted, Count),
        build(Count, Sorted, [], Assoc, _)
    ;   domain_error(Domain, Culprit)
    ).

build(0, Pairs, Rest, Tree, Height) :-
    !,
    Rest = Pairs,
    Tree = t,
    Height = 0.
build(Count, Pairs, Rest, t(Key, Value, Balance, Left, Right), Height) :-
    LeftCount is Count//2,
    RightCount is Count-1-LeftCount,
    build(LeftCount, Pairs, [Key-Value|Later], Left, LeftHeight),
    build(RightCount, Later, Rest, Right, RightHeight),
    balanced(LeftHeight, RightHeight, Balance, Height).

%! assoc_to_list(+Assoc, -Pairs) is det.
%  Pairs are the Key-Value pairs of Assoc, by ascending key.
assoc_to_list(Assoc, Pairs) :-
    must_be_assoc(Assoc),
    entries(Assoc, Pairs, []).

entries(t, Pairs, Pairs).
entries(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    entries(Left, Pairs, [Key-Value|Later]),
    entries(Right, Later, Tail).

%! assoc_to_keys(+Assoc, -Keys) is det.
%  Keys are the keys of Assoc, ascending.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%! assoc_to_values(+Assoc, -Values) is det.
%  Values are the values of Assoc, by ascending key.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%! map_assoc(:Goal, +Assoc) is nondet.
%  Goal holds for each value of Assoc.
map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%! map_assoc(:Goal, +Old, ?New) is nondet.
%  New has the keys of Old, and Goal takes each old value to the new one.
map_assoc(Goal, Old, New) :-
    must_be_assoc(Old),
    map_values(Old, Goal, New).

map_values(t, _, t).
map_values(t(Key, Old, Balance, Left, Right), Goal, t(Key, New, Balance, NewLeft, NewRight)) :-
    map_values(Left, Goal, NewLeft),
    call(Goal, Old, New),
    map_values(Right, Goal, NewRight).
