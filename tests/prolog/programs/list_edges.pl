% The list predicates in their modes.
:- initialization(main).

main :- forall(goal(Goal), show(Goal)).

show(Goal) :-
    catch(findall(Goal, limit(6, Goal), Answers), error(Error, _), Answers = Error),
    \+ \+ ( numbervars(Goal-Answers, 0, _), format('~q~n    ~q~n', [Goal, Answers]) ).

goal((length(L, N))).
goal((length([a|T], 3))).
goal((length(_, -1))).
goal((length([a], -1))).
goal((length([a|b], _))).
goal((length(_, a))).
goal((append([[a], [], [b, c]], L))).
goal((member(X, [a|_]))).
goal((memberchk(X, L))).
goal((reverse(L, [1, 2]))).
goal((nth0(I, [a, b], X), nth1(1, [a, b], Y))).
goal((nth0(1, [a, b, c], X, R), nth1(2, L, x, [a, b]))).
goal((nth1(I, [a, b], X, R))).
goal((nth0(-1, [a], _))).
goal((nth1(0, [a], _))).
goal((nth0(a, [a], _))).
goal((select(b, [a, b, c, b], x, L))).
goal((selectchk(b, [a, b, b], L))).
goal((permutation([1, 2, 3], L))).
goal((permutation(L, [1, 2, 3]))).
goal((flatten([a, [b, [], [X, c]], d], L))).
goal((sumlist([1, 2], S), max_list([1, 5, 2], M), min_list([3, 1], N), max_member(X, [a, f(x), 1]), min_member(Y, [b, a]))).
goal((delete([a, f(1), b, f(2)], f(_), L))).
goal((subtract([1, 2, 3, 2], [2], A), intersection([1, 2, 3], [3, 1], B), union([1, 2], [2, 3], C), subset([1], [2, 1]))).
goal((list_to_set([b, a, X, b, X, c], L))).
goal((last([1, 2], X), nextto(Y, Z, [1, 2, 3]))).
goal((clumped([a, a, b, a], L))).
goal((pairs_keys_values(P, [a, b], [1, 2]), pairs_keys(P, K), pairs_values(P, V))).
goal((group_pairs_by_key([a-1, a-2, b-3], G))).
goal((ord_union([a, c], [b, c], U), ord_subtract([a, b, c], [b], S), ord_intersection([a, b], [b, c], I))).
goal((include([X]>>(X > 1), [1, 2, 3], I), exclude(==(2), [1, 2], E), partition(>(2), [1, 2, 3], A, B))).
goal((foldl([X, A, B]>>(B is A + X), [1, 2, 3], 0, S))).
goal((maplist(succ, L, [2, 3]), convlist([X, Y]>>(X > 1, Y is X * 2), [1, 2], M))).
goal((bagof(X, member(X-Y, [1-a, 2-b, 3-a]), L))).
goal((bagof(X, Y^member(X-Y, [1-a, 2-b]), L))).
goal((setof(K-Xs, setof(X, member(X-K, [2-a, 1-b, 1-a]), Xs), L))).
goal((bagof(X, fail, L))).
goal((bagof(X, member(X, [Y, Z]), L))).
goal((findall(X, member(X, [1, 2]), L, T))).
goal((aggregate_all(count, member(_, [a, b]), C), aggregate_all(sum(X), member(X, [1, 2]), S))).
goal((aggregate_all(max(X), member(X, [1, 3, 2]), M), aggregate_all(min(X, W), member(X-W, [2-a, 1-b, 1-c]), N))).
goal((aggregate_all(max(X), fail, M))).
goal((aggregate_all(max(X-W), member(X-W, [1-a, 3-b]), M))).
goal((call_nth(member(X, [a, b, c]), 2))).
goal((( member(X, [1, 2]) *-> Y = X ; Y = none ))).
goal((( fail *-> Y = 1 ; Y = none ))).
goal((member(X, [1, 2, 3]), ( X > 1 -> ! ; true ))).
goal((call((fail, 1)))).
goal((G = (X = !, member(Y, [1, 2]), X), G)).
goal((once(member(X, [1, 2])), ignore(fail), forall(fail, fail), not(fail))).
goal((phrase(([a], ( [b] | [c] ), \+ [d], {X = 1}), [a, c, e], R))).
goal((phrase(_, []))).
goal((phrase([a], b))).
goal((must_be(positive_integer, 0))).
