% A meta-interpreter that runs Ackermann's function on numerals.
:- initialization(main).

rule(ack(z, N, s(N)), true).
rule(ack(s(M), z, A), ack(M, s(z), A)).
rule(ack(s(M), s(N), A), (ack(s(M), N, B), ack(M, B, A))).

solve(true) :- !.
solve((A, B)) :- !, solve(A), solve(B).
solve(Goal) :- rule(Goal, Body), solve(Body).

numeral(0, z) :- !.
numeral(N, s(S)) :- M is N - 1, numeral(M, S).

value(z, 0).
value(s(S), N) :- value(S, M), N is M + 1.

main :- numeral(3, M), numeral(7, N), solve(ack(M, N, A)), value(A, V), print(V), nl.
