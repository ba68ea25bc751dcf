% Joins three lists. The first is copied twice, through the list XsYs, until the two calls are fused.
%
% Try:
%   atonce transform examples/logic/append3.pl examples/logic/append3.steps
%   atonce specialize examples/logic/append3.pl -e 'join(Xs, Ys, Zs, All)'
:- initialization(main).

app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).

join(Xs, Ys, Zs, All) :- app(Xs, Ys, XsYs), app(XsYs, Zs, All).

main :- join([a, b], [c], [d, e], All), write(All), nl.
