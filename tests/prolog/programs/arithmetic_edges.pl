% Arithmetic at the edges of small integers, and its errors.
:- initialization(main).

main :- forall(goal(Goal), show(Goal)).

show(Goal) :-
    catch(findall(Goal, limit(6, Goal), Answers), error(Error, _), Answers = Error),
    \+ \+ ( numbervars(Goal-Answers, 0, _), format('~q~n    ~q~n', [Goal, Answers]) ).

goal((X is 4611686018427387903 + 1, Y is -4611686018427387904 - 1, Z is X * Y)).
goal((X is -7 // 2, Y is -7 mod 2, Z is -7 rem 2, W is -7 div 2, V is 7 mod -2)).
goal((X is 2 ** 100, Y is (-3) ^ 41, Z is 0 ^ 0, W is (-1) ^ -3)).
goal((_ is 0 ^ -1)).
goal((X is 1 << 70, Y is X >> 68, Z is -5 >> 1, W is -1 << 3)).
goal((X is 12 /\ 10, Y is 12 \/ 10, Z is xor(12, 10), W is \ 5)).
goal((X is abs(-4611686018427387904), Y is sign(-9), Z is -(-4611686018427387904), W is abs(0))).
goal((X is gcd(12, -18), Y is msb(1000), Z is min(2 ** 70, 3), W is max(2 ** 70, 3))).
goal((X is 12 / 4, Y is truncate(3),  W is [65])).
goal((E = 1 + 2, X is E * E)).
goal((_ is 1 / 0)).
goal((_ is 0 / 0)).
goal((_ is 5 rem 0)).
goal((_ is foo(1))).
goal((_ is [] + 1)).
goal((a is 1)).
goal((2 ** 64 =:= 4 ** 32, 2 ** 64 > 5, -(2 ** 64) < 5)).
goal((succ(X, 4), succ(4, Y))).
goal((succ(_, 0))).
goal((succ(a, _))).
goal((succ(-1, _))).
goal((plus(1, X, 3), plus(Y, 2, 3))).
goal((between(1, inf, X))).
goal((between(3, 1, _))).
goal((between(1, 3, a))).
goal((numlist(1, 5, L))).
goal((numlist(3, 1, L))).
