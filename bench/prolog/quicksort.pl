% Quicksort of 100,000 numbers.
:- initialization(main).

numbers(0, _, []) :- !.
numbers(N, Seed, [X|Xs]) :- X is (Seed * 1103515245 + 12345) mod 2147483648, M is N - 1, numbers(M, X, Xs).

split([], _, [], []).
split([X|Xs], P, [X|Low], High) :- X =< P, !, split(Xs, P, Low, High).
split([X|Xs], P, Low, [X|High]) :- split(Xs, P, Low, High).

qsort([], Rest, Rest).
qsort([P|Xs], Sorted, Rest) :- split(Xs, P, Low, High), qsort(Low, Sorted, [P|Middle]), qsort(High, Middle, Rest).

main :- numbers(100000, 1, Xs), qsort(Xs, Sorted, []), nth1(50000, Sorted, Median), print(Median), nl.
