hindsight_rules(1).
control_rule(p(_), (p(A) :- a(A)), 2).
control_rule(p(2), (p(A) :- b(A), \+ a(A), (   A==none ->  fail ;   true )), 1).
control_rule(p('it\'s "odd"\n'), (p(A) :- b(A), \+ a(A), (   A==none ->  fail ;   true )), 1).
control_rule(p('$VAR'(1)), (p(A) :- b(A), \+ a(A), (   A==none ->  fail ;   true )), 1).
control_rule(p(größe(123456789012345678901234567890, - 1, (x:-y), {z})), (p(A) :- b(A), \+ a(A), (   A==none ->  fail ;   true )), 1).
control_rule(2 likes _, (A likes B :- b(A), member(B, ["tea", 'black coffee', [1.5, -1]])), 2).
