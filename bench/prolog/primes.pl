% The primes to 15,000, by sifting a list.
:- initialization(main).

sift([], []).
sift([P|Xs], [P|Ps]) :- remove(Xs, P, Rest), sift(Rest, Ps).

remove([], _, []).
remove([X|Xs], P, Rest) :- ( X mod P =:= 0 -> remove(Xs, P, Rest) ; Rest = [X|Ys], remove(Xs, P, Ys) ).

main :- numlist(2, 15000, Xs), sift(Xs, Primes), length(Primes, N), last(Primes, Last), print(N-Last), nl.
