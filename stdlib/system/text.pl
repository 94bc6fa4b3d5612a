% The predicates on text that have several answers.

:- module(text,
          [ atom_concat/3, string_concat/3, text_concat/3, sub_atom/5, sub_string/5, sub_atom_icasechk/3, char_type/2,
            code_type/2, normalize_space/2, term_string/3
          ]).

:- '$logical'([atom_concat/3, string_concat/3, text_concat/3, sub_atom/5, sub_string/5, char_type/2, code_type/2]).

%! atom_concat(?Left, ?Right, ?Whole) is nondet.
%  The atom Whole is Left and then Right.
atom_concat(Left, Right, Whole) :-
    concatenation(atom, Left, Right, Whole).

%! string_concat(?Left, ?Right, ?Whole) is nondet.
%  The string Whole is Left and then Right.
string_concat(Left, Right, Whole) :-
    concatenation(string, Left, Right, Whole).

%! text_concat(?Left, ?Right, ?Whole) is nondet.
%  Whole is Left and then Right. It is a list or a string if a part is.
text_concat(Left, Right, Whole) :-
    (   var(Whole),
        member([Item|_], [Left, Right])
    ->  string_concat(Left, Right, String),
        ( integer(Item) -> string_codes(String, Whole) ; string_chars(String, Whole) )
    ;   ( string(Left) ; string(Right) ; string(Whole) ; compound(Whole) )
    ->  string_concat(Left, Right, Whole)
    ;   atom_concat(Left, Right, Whole)
    ).

concatenation(Form, Left, Right, Whole) :-
    (   var(Left),
        var(Right)
    ->  sub_text(Form, Whole, 0, Length, _, Left),
        '$slice'(Form, Whole, Length, _, 0, Right)
    ;   '$concatenate'(Form, Left, Right, Whole)
    ).

%! sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is nondet.
%  The atom Part has Length characters, and stands in Atom with Before characters before it and After after it.
sub_atom(Atom, Before, Length, After, Part) :-
    sub_text(atom, Atom, Before, Length, After, Part).

%! sub_string(+Text, ?Before, ?Length, ?After, ?Part) is nondet.
%  As sub_atom/5, with a string for Part.
sub_string(Text, Before, Length, After, Part) :-
    sub_text(string, Text, Before, Length, After, Part).

sub_text(Form, Text, Before, Length, After, Part) :-
    (   var(Before),
        var(After)
    ->  '$check_slice'(Form, Text, Length, Part, Total),
        (   nonvar(Part)
        ->  occurrence(Form, Text, Part, 0, Before),
            After is Total-Before-Length
        ;   ( var(Length) -> Last = Total ; Last is Total-Length ),
            between(0, Last, Before),
            sub_text(Form, Text, Before, Length, After, Part)
        )
    ;   var(Length),
        var(Part),
        var(After)
    ->  '$slice'(Form, Text, Before, 0, Most, _),
        between(0, Most, Length),
        '$slice'(Form, Text, Before, Length, After, Part)
    ;   var(Length),
        var(Part),
        var(Before)
    ->  '$slice'(Form, Text, Last, 0, After, _),
        between(0, Last, Before),
        '$slice'(Form, Text, Before, Length, After, Part)
    ;   '$slice'(Form, Text, Before, Length, After, Part)
    ).

occurrence(Form, Text, Part, From, Before) :-
    '$find_text'(Form, Text, Part, From, Found),
    (   Before = Found
    ;   Next is Found+1,
        occurrence(Form, Text, Part, Next, Before)
    ).

%! sub_atom_icasechk(+Text, ?Before, +Part) is semidet.
%  Part first stands in Text after Before characters, whatever the case of their letters.
sub_atom_icasechk(Text, Before, Part) :-
    string_lower(Text, LowerText),
    string_lower(Part, LowerPart),
    once(sub_string(LowerText, Before, _, _, LowerPart)).

%! char_type(?Char, ?Class) is nondet.
%  Char is in Class, such as alpha, digit(Weight), space, upper(Lower) or punct.
char_type(Char, Class) :-
    classified(atom, Char, Class).

%! code_type(?Code, ?Class) is nondet.
%  As char_type/2, with codes for characters.
code_type(Code, Class) :-
    classified(integer, Code, Class).

classified(Form, Character, Class) :-
    (   nonvar(Character),
        nonvar(Class)
    ->  true
    ;   nonvar(Character)
    ->  class(Class)
    ;   var(Class)
    ->  throw(error(instantiation_error, context(char_type/2, _)))
    ;   candidate(Class, Code),
        ( Form == atom -> char_code(Character, Code) ; Character = Code )
    ),
    '$has_class'(Form, Character, Class).

candidate(Class, Code) :-
    (   other_case(Class, Other, Inverse, Code),
        nonvar(Other)
    ->  '$has_class'(integer, Other, Inverse)
    ;   functor(Class, Name, _),
        memberchk(Name, [digit, xdigit, ascii, white, end_of_line, newline, period, quote, paren])
    ->  between(0, 127, Code)
    ;   (   between(0, 0xd7ff, Code)
        ;   between(0xe000, 0x10ffff, Code)
        )
    ).

other_case(upper(Lower), Lower, lower(Code), Code).
other_case(lower(Upper), Upper, upper(Code), Code).
other_case(to_lower(Other), Other, to_upper(Code), Code).
other_case(to_upper(Other), Other, to_lower(Code), Code).

class(Class) :-
    member(Class,
           [ alnum, alpha, csym, csymf, prolog_var_start, prolog_atom_start, prolog_identifier_continue, prolog_symbol,
             ascii, white, cntrl, digit, space, print, graph, upper, lower, punct, end_of_line, newline, period, quote,
             paren, digit(_), xdigit(_), upper(_), lower(_), to_lower(_), to_upper(_)
           ]).

%! normalize_space(+Sink, +Text) is det.
%  Writes the words of Text to a sink of format/3, with one space between them.
normalize_space(Sink, Text) :-
    '$normalize_space'(Text, Spaced),
    format(Sink, '~w', [Spaced]).

%! term_string(?Term, ?String, +Options) is det.
%  As term_string/2, with the options of read_term/2 or write_term/2.
term_string(Term, String, Options) :-
    (   var(String)
    ->  format(string(String), '~W', [Term, [quoted(true)|Options]])
    ;   read_term_from_atom(String, Term, Options)
    ).
