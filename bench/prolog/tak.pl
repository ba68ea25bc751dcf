% Takeuchi's function, with a choice left at every leaf.
:- initialization(main).

tak(X, Y, Z, A) :- X =< Y, A = Z.
tak(X, Y, Z, A) :-
    X > Y, X1 is X - 1, Y1 is Y - 1, Z1 is Z - 1,
    tak(X1, Y, Z, B), tak(Y1, Z, X, C), tak(Z1, X, Y, D), tak(B, C, D, A).

main :- forall(between(1, 12, _), tak(18, 12, 6, _)), tak(18, 12, 6, A), print(A), nl.
