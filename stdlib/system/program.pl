% What the program holds, references to its clauses, and the recorded database.

:- module(program,
          [ current_predicate/1, current_predicate/2, predicate_property/2, current_module/1, module_property/2,
            clause/3, erase/1, instance/2, abolish/2, recorda/2, recorda/3, recordz/2, recordz/3, recorded/2,
            recorded/3, current_key/1, flag/3, get_flag/2, set_flag/2
          ]).

:- meta_predicate
    current_predicate(:),
    current_predicate(?, :),
    predicate_property(:, ?),
    clause(:, ?, ?),
    abolish(:, +).

:- '$sensitive'([current_predicate/1, current_predicate/2, predicate_property/2, clause/3]).

:- dynamic
    record/3,
    counter/2.

%! current_predicate(:Indicator) is nondet.
%  The program defines or imports the predicate Name/Arity.
current_predicate(Qualified) :-
    parts(Qualified, Module, Indicator),
    (   atom(Module),
        nonvar(Indicator),
        Indicator = Name/Arity,
        atom(Name),
        integer(Arity),
        Arity >= 0
    ->  '$is_predicate'(Module, Name, Arity)
    ;   indicator(Indicator, Module, Home, Name, Arity, Hidden)
    ->  '$predicates'(Home, Name, Predicates),
        findall(Home:Name/Arity, ( member(Home:Name/Own, Predicates), Arity is Own-Hidden, Arity >= 0 ), Matches),
        member(Home:Name/Arity, Matches)
    ;   throw(error(type_error(predicate_indicator, Indicator), context(current_predicate/1, _)))
    ).

% As strip_module/3, but the module may be unbound.
parts(Qualified, Module, Plain) :-
    strip_module(user:Qualified, Outer, Inner),
    (   nonvar(Inner),
        Inner = Unknown:Rest
    ->  Module = Unknown,
        Plain = Rest
    ;   Module = Outer,
        Plain = Inner
    ).

indicator(Indicator, Module, Home, Name, Arity, Hidden) :-
    (   Indicator = Named/Arity,
        Hidden = 0
    ;   Indicator = Named//Arity,
        Hidden = 2
    ),
    ( nonvar(Named), Named = Home:Name -> true ; Home = Module, Name = Named ),
    ( var(Home) ; atom(Home) ),
    ( var(Name) ; atom(Name) ),
    ( var(Arity) ; integer(Arity), Arity >= 0 ).

%! current_predicate(?Name, :Head) is nondet.
%  Head is the most general head of a predicate of the program that is called Name.
current_predicate(Name, Qualified) :-
    parts(Qualified, Module, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity).

%! predicate_property(:Head, ?Property) is nondet.
%  The predicate that Head calls has Property, such as dynamic, built_in, number_of_clauses(N) or file(File).
predicate_property(Qualified, Property) :-
    parts(Qualified, Module, Head),
    ( ( var(Head) ; var(Module) ) -> current_predicate(_, Module:Head) ; true ),
    callable(Head),
    '$predicate_properties'(Module:Head, Property, Properties),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%! current_module(?Module) is nondet.
%  Module is user, system or a module of the program.
current_module(Module) :-
    '$modules'(Pairs),
    ( var(Module) -> member(Module-_, Pairs) ; memberchk(Module-_, Pairs) ).

%! module_property(?Module, ?Property) is nondet.
%  Module has exports(Indicators), class(Class) and perhaps file(File).
module_property(Module, Property) :-
    '$modules'(Pairs),
    member(Module-Exports, Pairs),
    (   Property = exports(Exports)
    ;   ( Module == system -> Property = class(system) ; Property = class(user) )
    ;   Module \== user,
        '$sources'(Sources),
        member(source(File, Module), Sources),
        Property = file(File)
    ).

%! clause(:Head, ?Body, ?Reference) is nondet.
%  As clause/2, with a reference for erase/1.
clause(Qualified, Body, Reference) :-
    (   var(Reference)
    ->  '$clause_reference'(Qualified, Body-Reference)
    ;   '$referenced_clause'(Reference, Home, Clause),
        parts(Qualified, Module, Head),
        ( var(Module) -> Module = Home ; true ),
        ( Clause = (Own :- Goals) -> Head = Own, Body = Goals ; Head = Clause, Body = true )
    ).

%! erase(+Reference) is det.
%  Removes a clause or a record.
erase(Reference) :-
    (   ( record_number(Reference, Number) -> retract(record(_, Number, _)) ; '$erase_clause'(Reference) )
    ->  true
    ;   throw(error(existence_error(db_reference, Reference), context(erase/1, _)))
    ).

%! instance(+Reference, -Term) is semidet.
%  Term is the record, or the clause as Head :- Body, that Reference stands for.
instance(Reference, Term) :-
    (   record_number(Reference, Number)
    ->  once(record(_, Number, Term))
    ;   must_be(nonvar, Reference),
        clause(_:Head, Body, Reference),
        Term = (Head :- Body)
    ).

record_number(Reference, Number) :-
    nonvar(Reference),
    Reference = '$record'(Number),
    integer(Number).

%! abolish(:Name, +Arity) is det.
%  Removes the predicate Name/Arity.
abolish(Qualified, Arity) :-
    parts(Qualified, Module, Name),
    abolish(Module:Name/Arity).

%! recorda(+Key, ?Term) is det.
%  Records Term before the others under Key.
recorda(Key, Term) :-
    recorda(Key, Term, _).

%! recorda(+Key, ?Term, -Reference) is det.
%  As recorda/2, with a reference for erase/1.
recorda(Key, Term, Reference) :-
    new_record(Key, Term, Reference, Record),
    asserta(Record).

%! recordz(+Key, ?Term) is det.
%  Records Term after the others under Key.
recordz(Key, Term) :-
    recordz(Key, Term, _).

%! recordz(+Key, ?Term, -Reference) is det.
%  As recordz/2, with a reference for erase/1.
recordz(Key, Term, Reference) :-
    new_record(Key, Term, Reference, Record),
    assertz(Record).

new_record(Key, Term, '$record'(Number), Module:record(General, Number, Term)) :-
    general(Key, General),
    strip_module(here, Module, _),
    '$generation'(Number).

% Only the name and the arity of a key count.
general(Key, General) :-
    (   atomic(Key)
    ->  General = Key
    ;   functor(Key, Name, Arity),
        functor(General, Name, Arity)
    ).

%! recorded(?Key, ?Term) is nondet.
%  Term is recorded under Key.
recorded(Key, Term) :-
    record(Key, _, Term).

%! recorded(?Key, ?Term, ?Reference) is nondet.
%  As recorded/2, with a reference for erase/1.
recorded(Key, Term, '$record'(Number)) :-
    record(Key, Number, Term).

%! current_key(?Key) is nondet.
%  Something is recorded under Key.
current_key(Key) :-
    distinct(Key, record(Key, _, _)).

%! flag(+Key, -Old, +New) is semidet.
%  The counter Key, which starts at 0, changes from Old to the value of New.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    ( atom(New) -> Value = New ; Value is New ),
    set_flag(Key, Value).

%! get_flag(+Key, -Value) is det.
%  The counter Key has Value.
get_flag(Key, Value) :-
    general(Key, General),
    ( counter(General, Own) -> Value = Own ; Value = 0 ).

%! set_flag(+Key, +Value) is det.
%  Gives the counter Key a value.
set_flag(Key, Value) :-
    general(Key, General),
    ( retract(counter(General, _)) -> true ; true ),
    assertz(counter(General, Value)).
