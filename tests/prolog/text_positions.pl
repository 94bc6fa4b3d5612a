% Text that is not ASCII is indexed by marks, which must agree with counting its characters. Heavy.
main :-
    forall(member(Length, [1, 31, 32, 64, 127, 128, 129, 700]), agrees(Length)),
    writeln(agreed).

agrees(Length) :-
    findall(Code, ( between(1, Length, _), random_member(Code, [0'a, 0xe9, 0x20ac, 0x1f600]) ), Mixed),
    findall(0x1f600, between(1, Length, _), Even),
    forall(( member(Codes, [Mixed, Even]), ( atom_codes(Text, Codes) ; string_codes(Text, Codes) ) ), agrees(Text, Codes)).

agrees(Text, Codes) :-
    length(Codes, Length),
    string_length(Text, Length),
    findall(Code, ( between(1, Length, Index), string_code(Index, Text, Code) ), Codes),
    findall(Before, sub_string(Text, Before, _, _, "\x1f600\"), Places),
    findall(Before, nth0(Before, Codes, 0x1f600), Places),
    aggregate_all(count, sub_string(Text, _, _, _, ""), Gaps),
    Gaps =:= Length+1,
    forall(sub_string(Text, Before, _, 0, End), ( length(Front, Before), append(Front, Rest, Codes), string_codes(End, Rest) )).
