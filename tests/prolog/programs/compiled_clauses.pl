% Clauses whose compiled form takes care: late choices, indexing, joins, and variables that are bound after a test.
% Each goal runs often enough to be compiled to machine code.
:- initialization(main).

rebound(X, Y) :- X = Y, Y = f(Z), X = f(1), Z > 1.
rebound(X, X).

tested_late(R) :- var(X), X = f(1), ( X = f(Y) -> R = Y ; R = missed ).
tested_again(X, R) :- ( X = a -> true ; true ), ( X = a -> R = yes ; R = no ).

twice(f(X), f(Y), X, Y).
twice(g, g, none, none).

second(_, a, 1).
second(x, b, 2).
second(_, 100000000000000000000, 3).
second(y, _, 4).
second(_, [], 5).
second(_, [H|_], H).

joined(X, R) :- ( X > 0 -> Y = up ; X < 0 -> Z = down ; true ), ( var(Y) -> Y = no ; true ), R = Y-Z.

cuts(X, Y) :- member(X, [1, 2, 3]), X > 1, !, member(Y, [a, b, c]), Y \== a, !.
cuts(no, no).

late_cut(X) :- ( X = 1 ; X = 2 ; X = 3 ), ( X < 2 -> true ; ! ).
late_cut(4).

divides(X, Y, R) :- catch(R is X mod Y, error(evaluation_error(R), _), true).
operand(X, R) :- R is X + 1.

escape(R) :- catch(( member(X, [1, 2]), X > 1, throw(found(X)) ), found(R), true).

soft(X, R) :- ( member(X, [1, 2]) *-> R = yes ; R = no ).

goal(rebound(_, _)).
goal(( A = B, twice(A, B, _, _) )).
goal(second(_, _, _)).
goal(second(x, _, _)).
goal(second(_, 100000000000000000000, _)).
goal(( A = B, B = [7], second(z, A, _) )).
goal(( member(X, [1, -1, 0]), joined(X, _) )).
goal(tested_late(_)).
goal(tested_again(_, _)).
goal(cuts(_, _)).
goal(late_cut(_)).
goal(( member(Y, [0, 3]), divides(7, Y, _) )).
goal(( member(X, [1, 2 * 3, 4611686018427387903]), operand(X, _) )).
goal(escape(_)).
goal(( member(X, [_, 3]), soft(X, _) )).

main :-
    forall(goal(Goal),
           ( findall(Goal, Goal, First),
             forall(between(1, 2500, _), ( findall(Goal, Goal, Again), Again =@= First )),
             numbervars(First, 0, _), print(First), nl )).
