% SEND + MORE = MONEY, by generating and testing.
:- initialization(main).

digits([], _).
digits([D|Ds], Free) :- select(D, Free, Rest), digits(Ds, Rest).

solution([S, E, N, D, M, O, R, Y]) :-
    M = 1,
    digits([S, E, N, D, O, R, Y], [0, 2, 3, 4, 5, 6, 7, 8, 9]), S > 0,
    1000 * (S + M) + 100 * (E + O) + 10 * (N + R) + D + E =:= 10000 * M + 1000 * O + 100 * N + 10 * E + Y.

main :- findall(S, ( between(1, 2, _), solution(S) ), All), print(All), nl.
