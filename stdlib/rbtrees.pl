% The interface of red-black trees. The trees themselves are those of library(assoc), which have the same bounds.

:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_min/3, rb_max/3, rb_next/4, rb_previous/4,
            rb_insert/4, rb_insert_new/4, rb_update/4, rb_update/5, rb_apply/4, rb_delete/3, rb_delete/4,
            rb_del_min/4, rb_del_max/4, rb_visit/2, rb_keys/2, rb_size/2, rb_map/2, rb_map/3, rb_partial_map/4,
            rb_fold/4, rb_clone/3, list_to_rbtree/2, ord_list_to_rbtree/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_map(+, 1),
    rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -),
    rb_fold(3, +, +, -).

%! rb_new(-Tree) is det.
%  Tree is an empty tree.
rb_new(Tree) :-
    empty_assoc(Tree).

%! rb_empty(?Tree) is semidet.
%  Tree has no keys.
rb_empty(Tree) :-
    empty_assoc(Tree).

%! is_rbtree(@Term) is semidet.
%  Term is a well-formed tree.
is_rbtree(Term) :-
    is_assoc(Term).

%! rb_lookup(+Key, -Value, +Tree) is semidet.
%  Tree maps Key to Value.
rb_lookup(Key, Value, Tree) :-
    get_assoc(Key, Tree, Value).

%! rb_in(?Key, ?Value, +Tree) is nondet.
%  Tree maps Key to Value. The keys come in ascending order.
rb_in(Key, Value, Tree) :-
    gen_assoc(Key, Tree, Value).

%! rb_min(+Tree, -Key, -Value) is semidet.
%  Key is the smallest key of Tree, and Value is its value.
rb_min(Tree, Key, Value) :-
    min_assoc(Tree, Key, Value).

%! rb_max(+Tree, -Key, -Value) is semidet.
%  Key is the largest key of Tree, and Value is its value.
rb_max(Tree, Key, Value) :-
    max_assoc(Tree, Key, Value).

%! rb_next(+Tree, +Key, -Next, -Value) is semidet.
%  Key is in Tree, and Next is the key after it, with Value.
rb_next(Tree, Key, Next, Value) :-
    get_assoc(Key, Tree, _),
    nearest(Tree, >, Key, none, Next-Value).

%! rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%  Key is in Tree, and Previous is the key before it, with Value.
rb_previous(Tree, Key, Previous, Value) :-
    get_assoc(Key, Tree, _),
    nearest(Tree, <, Key, none, Previous-Value).

nearest(t, _, _, Best, Best).
nearest(t(Here, Value, _, Left, Right), Side, Key, SoFar, Best) :-
    branches(Side, Left, Right, Nearer, Further),
    (   compare(Side, Here, Key)
    ->  nearest(Nearer, Side, Key, Here-Value, Best)
    ;   nearest(Further, Side, Key, SoFar, Best)
    ).

branches(>, Left, Right, Left, Right).
branches(<, Left, Right, Right, Left).

%! rb_insert(+Old, +Key, ?Value, -New) is det.
%  New is Old with Key mapped to Value.
rb_insert(Old, Key, Value, New) :-
    put_assoc(Key, Old, Value, New).

%! rb_insert_new(+Old, +Key, ?Value, -New) is semidet.
%  As rb_insert/4, but it fails if Old has Key.
rb_insert_new(Old, Key, Value, New) :-
    \+ get_assoc(Key, Old, _),
    put_assoc(Key, Old, Value, New).

%! rb_update(+Old, +Key, ?Value, -New) is semidet.
%  As rb_insert/4, but it fails unless Old has Key.
rb_update(Old, Key, Value, New) :-
    get_assoc(Key, Old, _, New, Value).

%! rb_update(+Old, +Key, ?OldValue, ?NewValue, -New) is semidet.
%  Old maps Key to OldValue, and New is Old with NewValue in its place.
rb_update(Old, Key, OldValue, NewValue, New) :-
    get_assoc(Key, Old, OldValue, New, NewValue).

%! rb_apply(+Old, +Key, :Goal, -New) is semidet.
%  New is Old after Goal has taken the value of Key to a new one.
rb_apply(Old, Key, Goal, New) :-
    get_assoc(Key, Old, OldValue, New, NewValue),
    call(Goal, OldValue, NewValue).

%! rb_delete(+Old, +Key, -New) is semidet.
%  Old has Key, and New is Old without it.
rb_delete(Old, Key, New) :-
    del_assoc(Key, Old, _, New).

%! rb_delete(+Old, +Key, -Value, -New) is semidet.
%  Old maps Key to Value, and New is Old without Key.
rb_delete(Old, Key, Value, New) :-
    del_assoc(Key, Old, Value, New).

%! rb_del_min(+Old, -Key, -Value, -New) is semidet.
%  Key is the smallest key of Old, with Value, and New is Old without it.
rb_del_min(Old, Key, Value, New) :-
    del_min_assoc(Old, Key, Value, New).

%! rb_del_max(+Old, -Key, -Value, -New) is semidet.
%  Key is the largest key of Old, with Value, and New is Old without it.
rb_del_max(Old, Key, Value, New) :-
    del_max_assoc(Old, Key, Value, New).

%! rb_visit(+Tree, -Pairs) is det.
%  Pairs are the Key-Value pairs of Tree, by ascending key.
rb_visit(Tree, Pairs) :-
    assoc_to_list(Tree, Pairs).

%! rb_keys(+Tree, -Keys) is det.
%  Keys are the keys of Tree, ascending.
rb_keys(Tree, Keys) :-
    assoc_to_keys(Tree, Keys).

%! rb_size(+Tree, -Size) is det.
%  Tree has Size keys.
rb_size(Tree, Size) :-
    assoc_to_list(Tree, Pairs),
    length(Pairs, Size).

%! rb_map(+Tree, :Goal) is semidet.
%  Goal holds for each value of Tree.
rb_map(Tree, Goal) :-
    map_assoc(Goal, Tree),
    !.

%! rb_map(+Old, :Goal, -New) is nondet.
%  New has the keys of Old, and Goal takes each old value to the new one.
rb_map(Old, Goal, New) :-
    map_assoc(Goal, Old, New).

%! rb_partial_map(+Old, +Keys, :Goal, -New) is semidet.
%  As rb_map/3, but only the values of Keys change.
rb_partial_map(Old, Keys, Goal, New) :-
    foldl(apply_if_present(Goal), Keys, Old, New).

apply_if_present(Goal, Key, Old, New) :-
    (   get_assoc(Key, Old, _)
    ->  rb_apply(Old, Key, Goal, New)
    ;   New = Old
    ).

%! rb_fold(:Goal, +Tree, +Start, -End) is nondet.
%  As foldl/4, over the Key-Value pairs of Tree.
rb_fold(Goal, Tree, Start, End) :-
    assoc_to_list(Tree, Pairs),
    foldl(Goal, Pairs, Start, End).

%! rb_clone(+Old, -New, -Pairs) is det.
%  New has the keys of Old with unbound values, and Pairs are its pairs.
rb_clone(Old, New, Pairs) :-
    map_assoc(unrelated, Old, New),
    assoc_to_list(New, Pairs).

unrelated(_, _).

%! list_to_rbtree(+Pairs, -Tree) is det.
%  Tree holds the Key-Value Pairs. Of pairs with one key, the first counts.
list_to_rbtree(Pairs, Tree) :-
    sort(1, @<, Pairs, Sorted),
    ord_list_to_assoc(Sorted, Tree).

%! ord_list_to_rbtree(+Pairs, -Tree) is det.
%  Tree holds the Key-Value Pairs, whose keys must ascend.
ord_list_to_rbtree(Pairs, Tree) :-
    ord_list_to_assoc(Pairs, Tree).
