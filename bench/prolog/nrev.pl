% Naive reverse of a list of 30, many times.
:- initialization(main).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

nrev([], []).
nrev([X|Xs], Ys) :- nrev(Xs, Zs), app(Zs, [X], Ys).

main :-
    numlist(1, 30, List),
    forall(between(1, 12000, _), nrev(List, _)),
    nrev(List, Reversed), print(Reversed), nl.
