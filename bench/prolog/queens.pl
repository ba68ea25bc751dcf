% All placings of ten queens.
:- initialization(main).

pick(X, [X|Xs], Xs).
pick(X, [Y|Ys], [Y|Zs]) :- pick(X, Ys, Zs).

place([], Queens, Queens).
place(Free, Placed, Queens) :- pick(Q, Free, Rest), safe(Placed, Q, 1), place(Rest, [Q|Placed], Queens).

safe([], _, _).
safe([P|Ps], Q, D) :- Q =\= P + D, Q =\= P - D, E is D + 1, safe(Ps, Q, E).

main :- numlist(1, 10, Rows), findall(Qs, place(Rows, [], Qs), All), length(All, N), print(N), nl.
