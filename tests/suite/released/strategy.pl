hindsight_strategy(1).
depth(1).
rule([counters =< 12, heaps =< 3], [balanced = no]).
rule([largest >= 8], [balanced = no]).
rule([counters =< 14, heaps >= 4, largest >= 4], [balanced = no]).
rule([counters =< 7], [balanced = no]).
rule([counters =< 13, largest >= 6], [balanced = no]).
rule([counters = 9], [minimise(counters)]).
rule([largest =< 4], [balanced = no]).
rule([counters =< 15, heaps =< 3, largest >= 7], [minimise(counters)]).
rule([counters =< 13], [minimise(counters)]).
rule([counters =< 14, largest >= 6], [minimise(counters)]).
rule([], [balanced = no, minimise(counters)]).
method(paper).
examples(300).

% The answers given to :gabriel refine. After :gabriel load, :gabriel replays them.
seed(0).
argument(nim(you, [0, 0, 3, 5]), [balanced = no], [low(heaps)]).
forbidden(nim(you, [0, 0, 3, 5]), largest).
skipped(nim(you, [0, 0, 3, 7])).
accepted(nim(you, [0, 2, 2, 3]), [balanced = no]).
