% An interpreter for clauses that are held as facts. Specialized to a goal, it leaves only the interpreted program.
%
% Try:
%   atonce specialize examples/logic/interpreter.pl -e 'solve(ancestor(X, Y))'
%   atonce specialize examples/logic/interpreter.pl -e 'solve(factorial(N, F))'
:- initialization(main).

solve(true) :- !.
solve((A, B)) :- !, solve(A), solve(B).
solve(\+ A) :- !, \+ solve(A).
solve(Goal) :- built_in(Goal), !, call(Goal).
solve(Goal) :- rule(Goal, Body), solve(Body).

built_in(_ is _).
built_in(_ > _).

rule(parent(oak, ash), true).
rule(parent(oak, elm), true).
rule(parent(ash, fir), true).
rule(ancestor(X, Y), parent(X, Y)).
rule(ancestor(X, Z), (parent(X, Y), ancestor(Y, Z))).
rule(factorial(0, 1), true).
rule(factorial(N, F), (N > 0, M is N - 1, factorial(M, G), F is N * G)).
rule(reversed([], Ys, Ys), true).
rule(reversed([X|Xs], Ys, Zs), reversed(Xs, [X|Ys], Zs)).

main :-
    forall(member(Goal, [ancestor(oak, _), factorial(20, _), reversed([a, b, c], [], _)]),
           forall(solve(Goal), ( write(Goal), nl ))).
