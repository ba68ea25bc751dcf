% Tables that wait for each other, with cuts, negation, exceptions and answers that are not ground.
:- initialization(main).
:- table even/1, odd/1, expr//1, open/1, risky/1, outer/1, unreached/1, reach/1, first/1, noisy/1, zero/0.

even(0).
even(N) :- odd(M), M < 9, N is M + 1.
odd(N) :- even(M), N is M + 1.

expr(V) --> expr(A), [-], [B], { V is A - B }.
expr(V) --> [V].

open(f(X, X)).
open(f(_, _)).
open(f(Y, Y)).
open(g(T)) :- open(T), T = f(_, _).

risky(1).
risky(N) :- risky(M), ( M < 3 -> N is M + 1 ; throw(deep) ).
outer(R) :- catch(risky(R), deep, R = caught).
outer(again(R)) :- outer(R), atom(R).

step(a, b). step(b, a). step(c, d).
reach(a).
reach(Y) :- reach(X), step(X, Y).
unreached(X) :- member(X, [a, b, c, d]), \+ reach(X).

first(0).
first(N) :- first(M), M < 3, once(( member(D, [1, 2]), N is M + D )).

noisy(X) :- write(evaluated), nl, member(X, [2, 1, 2]).
through(X) :- noisy(X).

road(a, b, 7). road(a, c, 1). road(c, b, 2). road(b, d, 1). road(d, a, 3). road(c, d, 9).
:- table shortest(_, _, min), widest(_, max).
shortest(X, Y, D) :- road(X, Y, D).
shortest(X, Y, D) :- shortest(X, Z, A), shortest(Z, Y, B), D is A + B.
widest(X, D-Y) :- road(X, Y, D).

zero :- zero.
zero.

all(X, Goal) :- findall(X, Goal, Xs), maplist([T]>>numbervars(T, 0, _), Xs), msort(Xs, Sorted), print(Sorted), nl.

main :-
    all(A, even(A)), all(B, odd(B)), all(V, phrase(expr(V), [9, -, 3, -, 1])), all(T, open(T)),
    all(R, outer(R)), all(R, catch(risky(R), R, true)), all(U, unreached(U)), all(F, first(F)),
    all(X, through(X)), all(X, through(X)), abolish_all_tables, all(X, through(X)), all(yes, zero),
    all(Y-D, shortest(a, Y, D)), all(X-Y-D, shortest(X, Y, D)), all(X-W, widest(X, W)).
