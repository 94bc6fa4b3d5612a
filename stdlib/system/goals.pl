% Less common ways to call a goal.

:- module(goals,
          [ apply/2, call_dcg/3, catch_with_backtrace/3, findnsols/4, findnsols/5, concurrent_maplist/2,
            concurrent_maplist/3, concurrent_maplist/4
          ]).

:- meta_predicate
    apply(:, +),
    call_dcg(//, ?, ?),
    catch_with_backtrace(0, ?, 0),
    findnsols(+, ?, 0, -),
    findnsols(+, ?, 0, -, ?),
    concurrent_maplist(1, ?),
    concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?).

:- '$sensitive'([findnsols/4, findnsols/5]).

%! apply(:Goal, +Arguments) is nondet.
%  Runs Goal with Arguments added to its own.
apply(Goal, Arguments) :-
    strip_module(user:Goal, Module, Plain),
    must_be(callable, Plain),
    must_be(list, Arguments),
    Plain =.. Own,
    append(Own, Arguments, All),
    Whole =.. All,
    call(Module:Whole).

%! call_dcg(:Body, ?Before, ?After) is nondet.
%  As phrase/3, for states that need not be lists.
call_dcg(Body, Before, After) :-
    dcg_translate_rule((body --> {}, Body), (body(Before, After) :- Goal)),
    call(Goal).

%! catch_with_backtrace(:Goal, ?Ball, :Recovery) is nondet.
%  As catch/3.
catch_with_backtrace(Goal, Ball, Recovery) :-
    catch(Goal, Ball, Recovery).

%! findnsols(+Count, ?Template, :Goal, -Answers) is nondet.
%  As findall/3 for the first Count answers, and for the next Count on backtracking.
findnsols(Count, Template, Goal, Answers) :-
    findnsols(Count, Template, Goal, Answers, []).

%! findnsols(+Count, ?Template, :Goal, -Answers, ?Tail) is nondet.
%  As findnsols/4, with Tail at the end of Answers.
findnsols(Count, Template, Goal, Answers, Tail) :-
    must_be(nonneg, Count),
    copy_term(Template-Goal, Answer-Fresh),
    State = state(0, first, chunk(_, _, _, _, _, _, _, _)),
    (   Count > 0,
        call(Fresh),
        arg(1, State, Before),
        Size is Before+1,
        keep(State, Size, Answer),
        nb_setarg(1, State, Size),
        Size =:= Count,
        nb_setarg(1, State, 0),
        nb_setarg(2, State, later)
    ;   State = state(Size, Round, _),
        ( Size > 0 -> true ; Round == first )
    ),
    arg(3, State, Chunk),
    findall(Each, ( between(1, Size, Index), arg(Index, Chunk, Each) ), Answers, Tail).

% The chunk doubles when it is full, so that a large Count costs nothing until the answers come.
keep(State, Index, Answer) :-
    arg(3, State, Chunk),
    (   nb_setarg(Index, Chunk, Answer)
    ->  true
    ;   Chunk =.. [Name|Answers],
        same_length(Answers, Room),
        append(Answers, Room, Arguments),
        Larger =.. [Name|Arguments],
        nb_setarg(3, State, Larger),
        keep(State, Index, Answer)
    ).

%! concurrent_maplist(:Goal, ?List) is semidet.
%  The first answer of maplist/2, on one thread.
concurrent_maplist(Goal, List) :-
    once(maplist(Goal, List)).

%! concurrent_maplist(:Goal, ?These, ?Those) is semidet.
%  The first answer of maplist/3, on one thread.
concurrent_maplist(Goal, These, Those) :-
    once(maplist(Goal, These, Those)).

%! concurrent_maplist(:Goal, ?These, ?Those, ?Others) is semidet.
%  The first answer of maplist/4, on one thread.
concurrent_maplist(Goal, These, Those, Others) :-
    once(maplist(Goal, These, Those, Others)).
