% Inserts 50,000 keys into a search tree, by the standard order of terms, and lists them with a grammar.
:- initialization(main).

insert(leaf, K, node(leaf, K, leaf)).
insert(node(L, X, R), K, Tree) :- compare(Order, K, X), insert(Order, K, L, X, R, Tree).

insert(<, K, L, X, R, node(M, X, R)) :- insert(L, K, M).
insert(=, _, L, X, R, node(L, X, R)).
insert(>, K, L, X, R, node(L, X, M)) :- insert(R, K, M).

fill(0, _, Tree, Tree) :- !.
fill(N, Seed, Before, After) :-
    K is Seed * 48271 mod 2147483647, insert(Before, K, Tree), M is N - 1, fill(M, K, Tree, After).

keys(leaf) --> [].
keys(node(L, K, R)) --> keys(L), [K], keys(R).

main :- fill(50000, 1, leaf, Tree), phrase(keys(Tree), Keys), sum_list(Keys, Sum), print(Sum), nl.
