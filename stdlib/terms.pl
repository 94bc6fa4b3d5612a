% Comparing terms, and mapping their parts.

:- module(terms, [variant/2, subsumes_chk/2, subsumes/2, mapargs/3, mapsubterms/3, numbervars/4]).

:- meta_predicate
    mapargs(2, ?, ?),
    mapsubterms(2, ?, ?).

%! variant(?This, ?That) is semidet.
%  As =@=/2.
variant(This, That) :-
    This =@= That.

%! subsumes_chk(?General, ?Specific) is semidet.
%  As subsumes_term/2.
subsumes_chk(General, Specific) :-
    subsumes_term(General, Specific).

%! subsumes(?General, ?Specific) is semidet.
%  General subsumes Specific, and is unified with it.
subsumes(General, Specific) :-
    subsumes_term(General, Specific),
    General = Specific.

%! mapargs(:Goal, ?This, ?That) is nondet.
%  The two terms have the same name, and Goal relates each pair of their arguments.
mapargs(Goal, This, That) :-
    ( nonvar(This) -> functor(This, Name, Arity) ; functor(That, Name, Arity) ),
    functor(This, Name, Arity),
    functor(That, Name, Arity),
    This =.. [_|These],
    That =.. [_|Those],
    maplist(Goal, These, Those).

%! mapsubterms(:Goal, ?This, -That) is det.
%  That is This with each outermost part that Goal maps replaced.
mapsubterms(Goal, This, That) :-
    (   call(Goal, This, Mapped)
    ->  That = Mapped
    ;   compound(This)
    ->  mapargs(mapsubterms(Goal), This, That)
    ;   That = This
    ).

%! numbervars(?Term, +Start, -End, +Options) is det.
%  As numbervars/3. With singletons(true), a variable that occurs once becomes '$VAR'('_').
numbervars(Term, Start, End, Options) :-
    ( memberchk(singletons(true), Options) -> term_singletons(Term, Singletons) ; Singletons = [] ),
    maplist(=('$VAR'('_')), Singletons),
    numbervars(Term, Start, End).
