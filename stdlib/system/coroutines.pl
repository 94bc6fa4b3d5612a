% Goals that wait for their arguments.
%
% A variable's attribute is a tree of and/2 over suspension(Done, Goal). One suspension may wait on several variables:
% the first to be bound binds Done, which stops the others.

:- module(coroutines, [dif/2, freeze/2, frozen/2, when/2, '$resume'/2, '$suspended_goals'//1]).

:- meta_predicate
    freeze(?, 0),
    when(+, 0).

:- '$logical'(dif/2).

%! dif(?Left, ?Right) is semidet.
%  The two terms are different, now and after any later binding.
dif(Left, Right) :-
    (   unifiable(Left, Right, Unifier)
    ->  Unifier = [First|_],
        watch_binding(First, suspension(_, dif(Left, Right)))
    ;   true
    ).

% Two terms cannot become identical until every binding of their unifier is made, so one is enough to watch.
watch_binding(Variable = Value, Suspension) :-
    suspend(Variable, Suspension),
    (   var(Value)
    ->  suspend(Value, Suspension)
    ;   true
    ).

%! freeze(?Variable, :Goal) is nondet.
%  Runs Goal once Variable is bound.
freeze(Variable, Goal) :-
    (   var(Variable)
    ->  suspend(Variable, suspension(_, freeze(Variable, Goal)))
    ;   call(Goal)
    ).

%! frozen(?Term, -Goal) is det.
%  Goal is the conjunction of the goals that wait on the variables of Term, or true.
frozen(Term, Goal) :-
    copy_term(Term, Copy, Goals),
    Copy = Term,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([Goal|Goals], Conjunction) :-
    (   Goals == []
    ->  Conjunction = Goal
    ;   Conjunction = (Goal, Rest),
        conjunction(Goals, Rest)
    ).

%! when(+Condition, :Goal) is nondet.
%  Runs Goal once Condition holds: nonvar(X), ground(X), ?=(X, Y), or a conjunction or disjunction of conditions.
when(Condition, Goal) :-
    awaited(Condition, Variables, []),
    (   Variables == []
    ->  call(Goal)
    ;   suspend_each(Variables, suspension(_, when(Condition, Goal)))
    ).

% The variables of which one must be bound before a condition can hold: none, if it holds.
awaited(Condition) -->
    (   { var(Condition) }
    ->  { throw(error(instantiation_error, context(when/2, _))) }
    ;   { Condition = nonvar(Term) }
    ->  ( { var(Term) } -> [Term] ; [] )
    ;   { Condition = ground(Term) }
    ->  ( { nonground(Term, First) } -> [First] ; [] )
    ;   { Condition = ?=(Left, Right) }
    ->  ( { unifiable(Left, Right, [First|Rest]), term_variables([First|Rest], Own) } -> items(Own) ; [] )
    ;   { Condition = (Left, Right) }
    ->  { awaited(Left, These, []), awaited(Right, Those, []) },
        ( { These == [] } -> items(Those) ; items(These) )
    ;   { Condition = (Left ; Right) }
    ->  { awaited(Left, These, []), awaited(Right, Those, []) },
        ( { These \== [], Those \== [] } -> items(These), items(Those) ; [] )
    ;   { throw(error(domain_error(when_condition, Condition), context(when/2, _))) }
    ).

items([]) --> [].
items([Item|Items]) --> [Item], items(Items).

suspend_each([], _).
suspend_each([Variable|Variables], Suspension) :-
    suspend(Variable, Suspension),
    suspend_each(Variables, Suspension).

suspend(Variable, Suspension) :-
    (   get_attr(Variable, '$coroutines', Older)
    ->  put_attr(Variable, '$coroutines', and(Older, Suspension))
    ;   put_attr(Variable, '$coroutines', Suspension)
    ).

% A goal that is woken too early suspends itself again.
'$resume'(and(Older, Newer), Value) :-
    '$resume'(Older, Value),
    '$resume'(Newer, Value).
'$resume'(suspension(Done, Goal), _) :-
    (   var(Done)
    ->  Done = done,
        again(Goal)
    ;   true
    ).

again(dif(Left, Right)) :- dif(Left, Right).
again(freeze(Variable, Goal)) :- freeze(Variable, Goal).
again(when(Condition, Goal)) :- when(Condition, Goal).

% The caller undoes the binding of Done, which is here so that each goal is listed once.
'$suspended_goals'(and(Older, Newer)) -->
    '$suspended_goals'(Older),
    '$suspended_goals'(Newer).
'$suspended_goals'(suspension(Done, Goal)) -->
    (   { var(Done) }
    ->  { Done = done },
        [Goal]
    ;   []
    ).
