% Who owns the zebra: unification of partly known structures.
:- initialization(main).

in(X, [X|_]).
in(X, [_|Xs]) :- in(X, Xs).

left_of(A, B, [A, B|_]).
left_of(A, B, [_|Hs]) :- left_of(A, B, Hs).

beside(A, B, Hs) :- left_of(A, B, Hs).
beside(A, B, Hs) :- left_of(B, A, Hs).

owner(Who) :-
    Hs = [h(_, norwegian, _, _, _), _, h(_, _, _, milk, _), _, _],
    in(h(red, english, _, _, _), Hs), in(h(_, spanish, dog, _, _), Hs),
    in(h(green, _, _, coffee, _), Hs), in(h(_, ukrainian, _, tea, _), Hs),
    left_of(h(ivory, _, _, _, _), h(green, _, _, _, _), Hs),
    in(h(_, _, snails, _, chess), Hs), in(h(yellow, _, _, _, tennis), Hs),
    beside(h(_, _, _, _, golf), h(_, _, fox, _, _), Hs),
    beside(h(_, _, _, _, tennis), h(_, _, horse, _, _), Hs),
    in(h(_, _, _, juice, rugby), Hs), in(h(_, japanese, _, _, judo), Hs),
    beside(h(_, norwegian, _, _, _), h(blue, _, _, _, _), Hs),
    in(h(_, Who, zebra, _, _), Hs).

main :- findall(Who, ( between(1, 400, _), owner(Who) ), All), sort(All, Owners), print(Owners), nl.
