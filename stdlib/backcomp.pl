% Names that older programs use.

:- module(backcomp,
          [ flush/0, merge/3, pow/3, concat_atom/2, concat_atom/3, concat/3, sformat/3, string_to_list/2, checklist/2,
            sublist/3, genarg/3, prolog_flag/2, prolog_flag/3, abs/2, sqrt/2, log/2, floor/2, round/2, truncate/2,
            arithmetic_function/1, writef/1, writef/2, atomic_concat/3, '$append'/3
          ]).

:- meta_predicate
    checklist(1, ?),
    sublist(1, +, -).

%! flush is det.
%  An older name for flush_output/0.
flush :-
    flush_output.

%! merge(+These, +Those, -Merged) is det.
%  Merged has all the items of two sorted lists, in order.
merge(These, Those, Merged) :-
    append(These, Those, All),
    msort(All, Merged).

%! pow(+Base, +Exponent, -Power) is det.
%  Power is Base raised to Exponent.
pow(Base, Exponent, Power) :-
    Power is Base**Exponent.

%! concat_atom(+Parts, -Atom) is det.
%  An older name for atomic_list_concat/2.
concat_atom(Parts, Atom) :-
    atomic_list_concat(Parts, Atom).

%! concat_atom(?Parts, +Separator, ?Atom) is det.
%  An older name for atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :-
    atomic_list_concat(Parts, Separator, Atom).

%! concat(?Left, ?Right, ?Whole) is nondet.
%  As atom_concat/3.
concat(Left, Right, Whole) :-
    atom_concat(Left, Right, Whole).

%! sformat(-String, +Format, +Arguments) is det.
%  As format/3, to a string.
sformat(String, Format, Arguments) :-
    format(string(String), Format, Arguments).

%! string_to_list(?String, ?Codes) is det.
%  As string_codes/2.
string_to_list(String, Codes) :-
    string_codes(String, Codes).

%! checklist(:Goal, ?List) is nondet.
%  As maplist/2.
checklist(Goal, List) :-
    maplist(Goal, List).

%! sublist(:Goal, +List, -Included) is det.
%  As include/3.
sublist(Goal, List, Included) :-
    include(Goal, List, Included).

%! genarg(?Number, +Term, ?Argument) is nondet.
%  As arg/3, for every Number.
genarg(Number, Term, Argument) :-
    functor(Term, _, Arity),
    between(1, Arity, Number),
    arg(Number, Term, Argument).

%! prolog_flag(?Flag, ?Value) is nondet.
%  As current_prolog_flag/2.
prolog_flag(Flag, Value) :-
    current_prolog_flag(Flag, Value).

%! prolog_flag(+Flag, -Old, +New) is det.
%  Changes Flag from Old to New.
prolog_flag(Flag, Old, New) :-
    ignore(current_prolog_flag(Flag, Old)),
    set_prolog_flag(Flag, New).

%! abs(+Number, -Result) is det.
%  Result is abs(Number).
abs(Number, Result) :-
    Result is abs(Number).

%! sqrt(+Number, -Result) is det.
%  Result is sqrt(Number).
sqrt(Number, Result) :-
    Result is sqrt(Number).

%! log(+Number, -Result) is det.
%  Result is log(Number).
log(Number, Result) :-
    Result is log(Number).

%! floor(+Number, -Result) is det.
%  Result is floor(Number).
floor(Number, Result) :-
    Result is floor(Number).

%! round(+Number, -Result) is det.
%  Result is round(Number).
round(Number, Result) :-
    Result is round(Number).

%! truncate(+Number, -Result) is det.
%  Result is truncate(Number).
truncate(Number, Result) :-
    Result is truncate(Number).

%! arithmetic_function(+Indicator) is det.
%  Accepted for a function that is built in. A program cannot add one.
arithmetic_function(Indicator) :-
    ( Indicator = Name/Arity -> true ; type_error(predicate_indicator, Indicator) ),
    length(Ones, Arity),
    maplist(=(1), Ones),
    Expression =.. [Name|Ones],
    catch(_ is Expression, error(evaluation_error(_), _), true).

%! writef(+Format) is det.
%  As writef/2, with no arguments.
writef(Format) :-
    writef(Format, []).

%! writef(+Format, +Arguments) is det.
%  Writes Format, with Arguments in place of %w, %d, %p and %s, and a new line for \n and \l.
writef(Format, Arguments) :-
    string_codes(Format, Codes),
    write_codes(Codes, Arguments).

write_codes([], _).
write_codes([Code|Codes], Arguments) :-
    (   Code == 0'%,
        Codes = [Letter|Rest],
        memberchk(Letter-Directive, [0'w-'~w', 0'd-'~w', 0'p-'~p', 0's-'~s']),
        Arguments = [Argument|Later]
    ->  format(Directive, [Argument]),
        write_codes(Rest, Later)
    ;   Code == 0'\\,
        Codes = [Letter|Rest],
        memberchk(Letter, "nl")
    ->  nl,
        write_codes(Rest, Arguments)
    ;   put_code(Code),
        write_codes(Codes, Arguments)
    ).

%! '$append'(?Front, ?Back, ?Whole) is nondet.
%  As append/3.
'$append'(Front, Back, Whole) :-
    append(Front, Back, Whole).

%! atomic_concat(+Left, +Right, -Atom) is det.
%  Atom is the text of Left and then that of Right.
atomic_concat(Left, Right, Atom) :-
    atomic_list_concat([Left, Right], Atom).
