% Splitting 20,000 lines into words, and counting, ranking and laying out the words.
word(Seed, Word) :- Number is Seed * Seed mod 5003, format(string(Word), "Wörd~36r", [Number]).
line(I, Line) :- findall(Word, (between(1, 10, J), Seed is I * 10 + J, word(Seed, Word)), Words), atomic_list_concat(Words, ' ', Line).
tally(Line, Before, After) :-
    split_string(Line, " ", "", Words), maplist(string_lower, Words, Lower), foldl(count, Lower, Before, After).
count(Word, Before, After) :- ( get_assoc(Word, Before, Old) -> New is Old + 1 ; New = 1 ), put_assoc(Word, Before, New, After).
main :-
    findall(Line, (between(1, 20000, I), line(I, Line)), Lines),
    empty_assoc(Empty), foldl(tally, Lines, Empty, Counts),
    assoc_to_list(Counts, Pairs), sort(2, @>=, Pairs, Ranked),
    with_output_to(string(Table), forall(member(Word-Count, Ranked), format("~w~t~20|~t~d~8+~n", [Word, Count]))),
    aggregate_all(count, (string_length(Table, Length), between(1, Length, At), string_code(At, Table, 0'd)), Letters),
    Ranked = [_-Most|_], write(words(Most, Letters)), nl.
