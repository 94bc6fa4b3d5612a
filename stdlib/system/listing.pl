% Showing the program.

:- module(listing, [listing/0, listing/1, portray_clause/3, portray_text/1]).

:- meta_predicate listing(:).

%! listing is det.
%  Writes every predicate of the module user.
listing :-
    listing(user:_).

%! listing(:What) is det.
%  Writes the predicates that Name, Name/Arity, Name//Arity, a head or a list of those stands for.
listing(Qualified) :-
    strip_module(user:Qualified, Module, What),
    (   is_list(What)
    ->  forall(member(Each, What), listing(Module:Each))
    ;   pattern(What, Name, Arity, Head),
        findall(Name/Arity, current_predicate(Module:Name/Arity), Found),
        msort(Found, Sorted),
        forall(member(Name/Arity, Sorted), predicate(Module, Name, Arity, Head))
    ).

pattern(What, Name, Arity, Head) :-
    (   \+ compound(What)
    ->  Name = What
    ;   What = Name/Arity
    ->  true
    ;   What = Name//Visible
    ->  ( var(Visible) -> true ; Arity is Visible+2 )
    ;   Head = What,
        functor(Head, Name, Arity)
    ).

predicate(Module, Name, Arity, Head) :-
    functor(Head, Name, Arity),
    forall(( member(Property, [dynamic, multifile]), predicate_property(Module:Head, Property) ),
           format(':- ~w ~q.~n~n', [Property, Name/Arity])),
    current_output(Output),
    forall(clause(Module:Head, Body), '$portray_clause'(Output, (Head :- Body), [numbervars(false)])),
    nl.

%! portray_clause(+Stream, ?Clause, +Options) is det.
%  As portray_clause/2, with the option variable_names(Bindings).
portray_clause(Stream, Clause, Options) :-
    ( memberchk(variable_names(Bindings), Options) -> true ; Bindings = [] ),
    '$portray_clause'(Stream, Clause, [variable_names(Bindings), numbervars(true)]).

%! portray_text(+On) is det.
%  With true, has print/1 show a list of three or more printable codes as text in back quotes.
portray_text(On) :-
    must_be(boolean, On),
    strip_module(here, Module, _),
    Hook = user:(portray(Codes) :- Module:codes_as_text(Codes)),
    ignore(retract(Hook)),
    ( On == true -> assertz(Hook) ; true ).

codes_as_text(Codes) :-
    is_list(Codes),
    Codes = [_, _, _|_],
    forall(member(Code, Codes), ( integer(Code), between(9, 126, Code), ( Code >= 32 ; Code =< 10 ) )),
    format('`~s`', [Codes]).
