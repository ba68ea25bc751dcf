% A naive matcher: after a mismatch it starts again, one letter further on in the text. Specialized to a pattern, it
% becomes a Knuth-Morris-Pratt automaton, which never goes back.
%
% Try:
%   atonce specialize examples/logic/matcher.pl -e 'occurs([a,a,b], Text)'
:- initialization(main).

occurs(Pattern, Text) :- match(Pattern, Text, Pattern, Text).

% The first two lists are what is left to compare in this try. The other two are where it started.
match([], _, _, _).
match([P|Ps], [T|Ts], Pattern, Text) :-
    (   P == T
    ->  match(Ps, Ts, Pattern, Text)
    ;   Text = [_|Rest],
        match(Pattern, Rest, Pattern, Rest)
    ).

main :-
    forall(member(Text, [[a, a, a, b, c], [a, b, a, b]]),
           ( ( occurs([a, a, b], Text) -> write(found) ; write(absent) ), nl )).
