% Symbolic differentiation, with a cut in each clause.
:- initialization(main).

d(U + V, X, DU + DV) :- !, d(U, X, DU), d(V, X, DV).
d(U - V, X, DU - DV) :- !, d(U, X, DU), d(V, X, DV).
d(U * V, X, DU * V + U * DV) :- !, d(U, X, DU), d(V, X, DV).
d(U / V, X, (DU * V - U * DV) / (V * V)) :- !, d(U, X, DU), d(V, X, DV).
d(log(U), X, DU / U) :- !, d(U, X, DU).
d(X, X, 1) :- !.
d(_, _, 0).

size(T, N) :- compound(T), !, T =.. [_|Parts], foldl(add_size, Parts, 1, N).
size(_, 1).

add_size(T, Before, After) :- size(T, N), After is Before + N.

third(D3) :- d(log(x * x + 1) / (x - 3) * x, x, D1), d(D1, x, D2), d(D2, x, D3).

main :- forall(between(1, 10000, _), third(_)), third(D), size(D, N), print(N), nl.
