% A naive simulator of two-way deterministic pushdown automata. It makes every move, and there may be exponentially many.
% But what an automaton does until it pops a symbol does not depend on the symbols beneath, and until_pop/5 is never
% given those. So sharing its answers leaves one call for each state, position and symbol, as in Cook's construction.
%
% Try:
%   atonce run examples/logic/pda.pl -e 'run(14, State)' -s lazy --stats -
%   atonce run examples/logic/pda.pl -e 'run(1000, State)' -s memo --stats -
:- initialization(main).

% until_pop(Length, State, At, Top, After): from State, with the head At a position and Top on the stack, the automaton
% has the state and position After once it has popped Top.
until_pop(Length, State, At, Top, After) :-
    letter(Length, At, Letter),
    move(State, Letter, Top, Next, Step, Change),
    There is At + Step,
    change(Change, Length, Next, There, Top, After).

change(pop, _, State, At, _, State-At).
change(swap(Top), Length, State, At, _, After) :-
    until_pop(Length, State, At, Top, After).
change(push(Symbol), Length, State, At, Top, After) :-
    until_pop(Length, State, At, Symbol, Next-There),
    until_pop(Length, Next, There, Top, After).

% The tape is Length times the letter a, and then an end mark.
letter(Length, At, a) :- At < Length.
letter(Length, Length, end).

% move(State, Letter, Top, Next, Step, Change). At each letter, this automaton walks the rest of the tape twice.
move(down, a, new, down, 1, push(new)).
move(down, end, new, up, -1, pop).
move(up, a, new, again, 0, swap(old)).
move(again, a, old, down, 1, push(new)).
move(up, a, old, up, -1, pop).

run(Length, State) :- until_pop(Length, down, 0, new, State-_).

main :- run(10, State), write(State), nl.
