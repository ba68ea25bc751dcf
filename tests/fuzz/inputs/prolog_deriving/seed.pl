:- op(200, xfy, of), table(t/1).
t(a of b).
a([], Y, Y).
a([H|X], Y, [H|Z]) :- a(X, Y, Z).
j(X, Y, R) :- a(X, Y, T), a(T, Y, R).
c(0, _) :- !.
c(N, G) :- M is N - 1, ( G == a -> t(G) ; \+ G = b, G =.. L, findall(X, member(X, L), _) ), c(M, f(G)).
s --> "a", s | [].
%%
j([1|X], Y, R), c(3, R), once(s(X, _)), catch(call(a(Y), R, _), e, write('A'))
%%
define g(X, Y, R) :- a(X, Y, T), % fused
  a(T, Y, R)
unfold a
unfold a/3 at 2 in 2
fold g
select j
fold g in 1
