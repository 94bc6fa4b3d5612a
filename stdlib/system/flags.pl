% Flags. The engine keeps those that change what it does, and the rest are kept here.

:- module(flags, [current_prolog_flag/2, set_prolog_flag/2, create_prolog_flag/3, set_random/1]).

:- dynamic changed/2.

%! current_prolog_flag(?Flag, ?Value) is nondet.
%  Flag has Value.
current_prolog_flag(Flag, Value) :-
    (   var(Flag)
    ->  findall(Name, flag_name(Name), Names),
        list_to_set(Names, Flags),
        member(Flag, Flags),
        value(Flag, Value)
    ;   \+ atom(Flag)
    ->  throw(error(type_error(atom, Flag), context(current_prolog_flag/2, _)))
    ;   value(Flag, Own)
    ->  Value = Own
    ;   value(iso, true),
        throw(error(domain_error(prolog_flag, Flag), context(current_prolog_flag/2, _)))
    ).

value(Flag, Value) :-
    (   changed(Flag, Own)
    ->  Value = Own
    ;   initial(Flag, Own)
    ->  Value = Own
    ;   '$engine_flag'(Flag, Value)
    ).

flag_name(Flag) :-
    (   changed(Flag, _)
    ;   initial(Flag, _)
    ;   member(Flag, [iso, char_conversion, unknown, double_quotes, back_quotes, max_arity, argv])
    ).

initial(bounded, false).
initial(max_integer, 9223372036854775807).
initial(min_integer, -9223372036854775808).
initial(integer_rounding_function, toward_zero).
initial(debug, off).
initial(occurs_check, false).
initial(hindsight, true).
% Portable programs choose their branches by these two, and those for SWI-Prolog 9 are the ones that run here.
initial(dialect, swi).
initial(version, 90004).
initial(encoding, utf8).
initial(max_tagged_integer, 1152921504606846975).
initial(min_tagged_integer, -1152921504606846976).

%! set_prolog_flag(+Flag, +Value) is det.
%  Changes Flag. Outside ISO, one that does not exist is created.
set_prolog_flag(Flag, Value) :-
    (   atom(Flag),
        nonvar(Value),
        '$set_engine_flag'(Flag, Value)
    ->  true
    ;   refusal(Flag, Value, Formal)
    ->  throw(error(Formal, context(set_prolog_flag/2, _)))
    ;   create_prolog_flag(Flag, Value, [])
    ).

refusal(Flag, Value, instantiation_error) :-
    (   var(Flag)
    ;   var(Value)
    ).
refusal(Flag, _, type_error(atom, Flag)) :-
    \+ atom(Flag).
refusal(Flag, _, domain_error(prolog_flag, Flag)) :-
    value(iso, true),
    \+ value(Flag, _).
refusal(Flag, Value, domain_error(flag_value, Flag+Value)) :-
    (   memberchk(Flag, [char_conversion, double_quotes, back_quotes, unknown])
    ;   Flag == debug,
        \+ memberchk(Value, [on, off, true, false])
    ).
refusal(Flag, Value, permission_error(modify, flag, Flag)) :-
    (   memberchk(Flag, [bounded, max_integer, min_integer, integer_rounding_function, max_arity])
    ;   memberchk(Flag, [iso, occurs_check]),
        \+ value(Flag, Value)
    ).

%! create_prolog_flag(+Flag, +Value, +Options) is det.
%  Creates Flag. With the option keep(true), one that exists keeps its value.
create_prolog_flag(Flag, Value, Options) :-
    must_be(atom, Flag),
    (   memberchk(keep(true), Options),
        value(Flag, _)
    ->  true
    ;   retractall(changed(Flag, _)),
        assertz(changed(Flag, Value))
    ).

%! set_random(+Option) is det.
%  With seed(Seed), starts the random numbers again. The seed random is taken from the clock.
set_random(Option) :-
    must_be(ground, Option),
    (   Option = seed(Seed)
    ->  ( Seed == random -> get_time(Source) ; Source = Seed ),
        ( integer(Source) -> Integer = Source ; term_hash(Source, Integer) ),
        '$seed'(Integer)
    ;   domain_error(random_option, Option)
    ).
