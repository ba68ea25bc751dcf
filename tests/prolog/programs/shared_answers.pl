% What a replayed answer must keep: aliases, the ages of variables, and keys that backtracking has made stale.
:- initialization(main).

id(X, Y) :- same(X, Y).
same(X, X).

older(A, B, R) :- same(A, _), ( A @< B -> R = first ; R = second ).

backwards(f(X, Y)) :- id(A, A), id(B, B), X = g(B), Y = g(A).

total([], 0).
total([X|Xs], S) :- total(Xs, T), S is X + T.

talks(1).
talks(X) :- write(second), nl, same(X, 2).
talks(3).

count(0).
count(N) :- count(M), N is M + 1.

main :-
    forall(between(1, 2, _), ( id(P, Q), P = 1, print(Q), nl )),
    length(Vs, 2), Vs = [V, W], older(V, W, R1), older(W, V, R2), ( R1 == R2 -> write(same) ; write(differ) ), nl,
    findall(O, ( between(1, 2, _), backwards(f(G, H)), compare(O, G, H) ), [O1, O2]), ( O1 == O2 -> write(same) ; write(differ) ), nl,
    List = [1, X, 3|Tail],
    forall(( member(X, [10, 20]), member(Tail, [[], [100]]) ), ( total(List, S), print(S), nl )),
    once(talks(_)), findall(T, talks(T), Ts), findall(T, talks(T), Us), print(Ts-Us), nl,
    findall(A-B, ( limit(3, count(A)), limit(4, count(B)) ), Pairs), print(Pairs), nl.
