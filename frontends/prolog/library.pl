% The predicates that every program has, besides those in runtime/. A name that starts with $ is private. A program may
% define its own version of any that is not standard, and the clauses here go on using theirs.

% Control. These run a construct that is only known when it is called; one in a clause is compiled in place.

(A, B) :- '$control'((A, B)).
(A ; B) :- '$control'((A ; B)).
'|'(A, B) :- '$control'((A ; B)).
(A -> B) :- '$control'((A -> B)).
(A *-> B) :- '$control'((A *-> B)).
_ ^ Goal :- call(Goal).

'$control'(Goal) :-
    ( '$body'(Goal, Body) -> '$mark'(Cut), '$run'(Body, Cut) ; type_error(callable, Goal) ).

'$body'(Goal, call(Goal)) :- var(Goal), !.
'$body'((A, B), (C, D)) :- !, '$body'(A, C), '$body'(B, D).
'$body'((A ; B), (C ; D)) :- !, '$body'(A, C), '$body'(B, D).
'$body'((A -> B), (C -> D)) :- !, '$body'(A, C), '$body'(B, D).
'$body'((A *-> B), (C *-> D)) :- !, '$body'(A, C), '$body'(B, D).
'$body'(Goal, Goal) :- callable(Goal).

'$run'((A, B), Cut) :- !, '$run'(A, Cut), '$run'(B, Cut).
'$run'((If -> Then ; Else), Cut) :- !, ( If -> '$run'(Then, Cut) ; '$run'(Else, Cut) ).
'$run'((If *-> Then ; Else), Cut) :- !, ( If *-> '$run'(Then, Cut) ; '$run'(Else, Cut) ).
'$run'((A ; B), Cut) :- !, ( '$run'(A, Cut) ; '$run'(B, Cut) ).
'$run'((If -> Then), Cut) :- !, ( If -> '$run'(Then, Cut) ).
'$run'((If *-> Then), Cut) :- !, If, '$run'(Then, Cut).
'$run'(!, Cut) :- !, '$cut'(Cut).
'$run'(Goal, _) :- Goal.

repeat.
repeat :- repeat.

halt :- halt(0).

apply(Goal, Arguments) :- Call =.. [call, Goal|Arguments], Call.

limit(Count, Goal) :-
    Count > 0, '$mark'(Cut), call_nth(Goal, Nth), ( Nth =:= Count -> '$cut'(Cut) ; true ).

call_nth(Goal, Nth) :-
    '$bag'(Bag), Goal,
    '$empty'(Bag, Before, []), ( Before = [Last] -> Count is Last + 1 ; Count = 1 ), '$collect'(Bag, Count),
    ( nonvar(Nth) -> Nth =:= Count, ! ; Nth = Count ).

% A lambda is copied for each call, but for the variables before its slash.
'>>'(Parameters, Body) :- '$lambda'(Parameters, Body, []).
'>>'(Parameters, Body, A) :- '$lambda'(Parameters, Body, [A]).
'>>'(Parameters, Body, A, B) :- '$lambda'(Parameters, Body, [A, B]).
'>>'(Parameters, Body, A, B, C) :- '$lambda'(Parameters, Body, [A, B, C]).
'>>'(Parameters, Body, A, B, C, D) :- '$lambda'(Parameters, Body, [A, B, C, D]).

'$lambda'(Parameters, Body, Arguments) :-
    ( Parameters = Free/List -> copy_term(Free-List-Body, Free-Own-Goal) ; copy_term(Parameters-Body, Own-Goal) ),
    (   append(Own, Rest, Arguments) -> apply(Goal, Rest)
    ;   length(Own, Wanted), length(Arguments, Given), Wanted > Given, domain_error(lambda_parameters, Parameters>>Body)
    ).

% Errors.

type_error(Type, Culprit) :- throw(error(type_error(Type, Culprit), _)).
domain_error(Domain, Culprit) :- throw(error(domain_error(Domain, Culprit), _)).
existence_error(Kind, Culprit) :- throw(error(existence_error(Kind, Culprit), _)).
instantiation_error(_) :- throw(error(instantiation_error, _)).

must_be(Type, X) :- '$has_type'(Type, X), !.
must_be(Type, X) :- ( var(X) ; Type == list, '$cells'(X, _, End), var(End) ), !, instantiation_error(X).
must_be(Type, X) :-
    ( memberchk(Type, [nonneg, positive_integer]), \+ integer(X) -> type_error(integer, X) ; type_error(Type, X) ).

'$has_type'(integer, X) :- !, integer(X).
'$has_type'(number, X) :- !, integer(X).
'$has_type'(nonneg, X) :- !, integer(X), X >= 0.
'$has_type'(positive_integer, X) :- !, integer(X), X > 0.
'$has_type'(atom, X) :- !, atom(X).
'$has_type'(atomic, X) :- !, atomic(X).
'$has_type'(callable, X) :- !, callable(X).
'$has_type'(nonvar, X) :- !, nonvar(X).
'$has_type'(boolean, X) :- !, ( X == true ; X == false ).
'$has_type'(list, X) :- !, is_list(X).
'$has_type'(_, _) :- '$refuse'('this type for must_be/2').

% Terms.

float(_) :- fail.
string(_) :- fail.

arg(N, Term, Argument) :-
    ( var(N), compound(Term) -> functor(Term, _, Arity), between(1, Arity, N) ; true ),
    '$arg'(N, Term, Argument).

A =@= B :- \+ \+ ( copy_term(A, C), copy_term(B, D), term_variables(C, Vs), term_variables(D, Vs), C == D ).
A \=@= B :- \+ A =@= B.

subsumes_term(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific, term_variables(Before, After), Before == After ).

unify_with_occurs_check(A, B) :- A = B, acyclic_term(A).

numbervars(Term, Start, End) :- term_variables(Term, Variables), '$number_all'(Variables, Start, End).

'$number_all'([], End, End).
'$number_all'(['$VAR'(N)|Variables], N, End) :- M is N + 1, '$number_all'(Variables, M, End).

% Integers.

between(Low, High, X) :-
    must_be(integer, Low),
    (   ( High == inf ; High == infinite )
    ->  ( var(X) -> '$from'(Low, X) ; must_be(integer, X), X >= Low )
    ;   must_be(integer, High),
        ( var(X) -> Low =< High, '$between'(Low, High, X) ; must_be(integer, X), X >= Low, X =< High )
    ).

'$between'(Low, High, X) :- ( Low =:= High -> X = Low ; X = Low ; Next is Low + 1, '$between'(Next, High, X) ).

'$from'(Low, X) :- ( X = Low ; Next is Low + 1, '$from'(Next, X) ).

succ(X, Y) :-
    (   nonvar(X) -> '$natural'(X), ( var(Y) -> true ; '$natural'(Y) ), Y is X + 1
    ;   '$natural'(Y), Y > 0, X is Y - 1
    ).

'$natural'(X) :- must_be(integer, X), ( X >= 0 -> true ; domain_error(not_less_than_zero, X) ).

plus(X, Y, Z) :- ( var(X) -> X is Z - Y ; var(Y) -> Y is Z - X ; Z is X + Y ).

numlist(Low, High, List) :- must_be(integer, Low), must_be(integer, High), Low =< High, '$down'(High, Low, [], List).

'$down'(N, Low, Tail, List) :- ( N < Low -> List = Tail ; M is N - 1, '$down'(M, Low, [N|Tail], List) ).

% All solutions.

bagof(Template, Goal, List) :-
    '$unquantified'(Goal, Inner, Template, Bound),
    term_variables(Bound, Own), term_variables(Own-Inner, All), append(Own, Free, All),
    (   Free == []
    ->  findall(Template, Inner, List), List \== []
    ;   findall(Free-Template, Inner, Pairs),
        term_variables(Pairs, Variables), ( Variables == [] -> true ; '$align'(Pairs, _) ),
        keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Groups), member(Free-List, Groups)
    ).

'$unquantified'(Goal, Inner, Known, Bound) :-
    ( nonvar(Goal), Goal = V^Rest -> '$unquantified'(Rest, Inner, V-Known, Bound) ; Inner = Goal, Bound = Known ).

% Makes keys that are variants of each other equal.
'$align'([], _).
'$align'([Key-_|Pairs], Shared) :-
    term_variables(Key, Variables), append(Variables, _, Shared), '$align'(Pairs, Shared).

setof(Template, Goal, Set) :- bagof(Template, Goal, List), sort(List, Set).

aggregate_all(What, _, _) :- var(What), !, instantiation_error(What).
aggregate_all(count, Goal, Count) :- !, findall(x, Goal, Xs), length(Xs, Count).
aggregate_all(count(_), Goal, Count) :- !, aggregate_all(count, Goal, Count).
aggregate_all(sum(E), Goal, Sum) :- !, findall(E, Goal, Es), sum_list(Es, Sum).
aggregate_all(bag(E), Goal, Bag) :- !, findall(E, Goal, Bag).
aggregate_all(set(E), Goal, Set) :- !, findall(E, Goal, Es), sort(Es, Set).
aggregate_all(max(E), Goal, Max) :- !, findall(E, Goal, Es), max_list(Es, Max).
aggregate_all(min(E), Goal, Min) :- !, findall(E, Goal, Es), min_list(Es, Min).
aggregate_all(max(E, W), Goal, max(Max, Witness)) :- !,
    findall(V-W, (Goal, V is E), Pairs), sort(1, @>=, Pairs, [Max-Witness|_]).
aggregate_all(min(E, W), Goal, min(Min, Witness)) :- !,
    findall(V-W, (Goal, V is E), Pairs), keysort(Pairs, [Min-Witness|_]).
aggregate_all(_, _, _) :- '$refuse'('this kind of aggregate').

% Grammars.

phrase(Body, List) :- phrase(Body, List, []).
phrase(Body, List, Rest) :-
    ( var(Body) -> instantiation_error(Body) ; true ),
    '$maybe_list'(List), '$maybe_list'(Rest),
    '$grammar'(Body, S0, S, Goal), S0 = List, S = Rest, Goal.

'$maybe_list'(List) :- ( \+ \+ ( List = [] ; List = [_|_] ) -> true ; type_error(list, List) ).

'$grammar'(Body, S0, S, phrase(Body, S0, S)) :- var(Body), !.
'$grammar'((A, B), S0, S, (C, D)) :- !, '$grammar'(A, S0, S1, C), '$grammar'(B, S1, S, D).
'$grammar'((A ; B), S0, S, (C ; D)) :- !, '$grammar'(A, S0, S, C), '$grammar'(B, S0, S, D).
'$grammar'('|'(A, B), S0, S, Goal) :- !, '$grammar'((A ; B), S0, S, Goal).
'$grammar'((A -> B), S0, S, (C -> D)) :- !, '$grammar'(A, S0, S1, C), '$grammar'(B, S1, S, D).
'$grammar'(\+ A, S0, S, (\+ C, S0 = S)) :- !, '$grammar'(A, S0, _, C).
'$grammar'({Goal}, S0, S, (Goal, S0 = S)) :- !.
'$grammar'(!, S0, S, (!, S0 = S)) :- !.
'$grammar'([], S0, S, S0 = S) :- !.
'$grammar'([X|Xs], S0, S, S0 = List) :- !, must_be(list, [X|Xs]), append([X|Xs], S, List).
'$grammar'(Body, S0, S, call(Body, S0, S)).

% Lists.

length(List, Length) :-
    '$cells'(List, Count, End),
    (   nonvar(Length), \+ integer(Length) -> type_error(integer, Length)
    ;   nonvar(Length), Length < 0 -> domain_error(not_less_than_zero, Length)
    ;   End == [] -> Length = Count
    ;   nonvar(End) -> type_error(list, List)
    ;   nonvar(Length) -> More is Length - Count, More >= 0, '$blanks'(More, End)
    ;   End == Length -> throw(error(resource_error(infinite_list), _))
    ;   '$longer'(End, Count, Length)
    ).

'$blanks'(N, List) :- ( N =:= 0 -> List = [] ; List = [_|Rest], M is N - 1, '$blanks'(M, Rest) ).

'$longer'([], N, N).
'$longer'([_|Rest], N, Length) :- M is N + 1, '$longer'(Rest, M, Length).

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

append(Lists, List) :- must_be(list, Lists), '$concatenate'(Lists, List).

'$concatenate'([], []).
'$concatenate'([Xs|Lists], List) :- append(Xs, Rest, List), '$concatenate'(Lists, Rest).

% Looking one cell ahead leaves no choice at the last element.
member(X, [Y|Ys]) :- '$member'(Ys, Y, X).

'$member'(_, X, X).
'$member'([Y|Ys], _, X) :- '$member'(Ys, Y, X).

memberchk(X, List) :- member(X, List), !.

select(X, [X|Xs], Xs).
select(X, [Y|Ys], [Y|Zs]) :- select(X, Ys, Zs).

selectchk(X, List, Rest) :- select(X, List, Found), !, Rest = Found.

select(X, [X|Xs], Y, [Y|Xs]).
select(X, [Z|Xs], Y, [Z|Ys]) :- select(X, Xs, Y, Ys).

reverse(Xs, Ys) :- '$reverse'(Xs, Ys, [], Ys).

% The second argument has the length of the first, so that either may be the one that is known.
'$reverse'([], [], Ys, Ys).
'$reverse'([X|Xs], [_|Bound], Done, Ys) :- '$reverse'(Xs, Bound, [X|Done], Ys).

nth0(Index, List, X) :- '$nth'(0, Index, List, X, _).
nth1(Index, List, X) :- '$nth'(1, Index, List, X, _).
nth0(Index, List, X, Rest) :- '$nth'(0, Index, List, X, rest(Rest)).
nth1(Index, List, X, Rest) :- '$nth'(1, Index, List, X, rest(Rest)).

'$nth'(Base, Index, List, X, Wanted) :-
    (   var(Index)
    ->  ( var(Wanted) -> '$places'(List, X, Base, Index) ; Wanted = rest(Rest), '$places'(List, X, Rest, Base, Index) )
    ;   must_be(integer, Index), Skipped is Index - Base, Skipped >= 0,
        ( var(Wanted) -> '$at'(Skipped, List, X) ; Wanted = rest(Rest), '$at'(Skipped, List, X, Rest) )
    ).

'$at'(N, [Y|Ys], X) :- ( N =:= 0 -> X = Y ; M is N - 1, '$at'(M, Ys, X) ).
'$at'(N, [Y|Ys], X, Rest) :- ( N =:= 0 -> X = Y, Rest = Ys ; M is N - 1, Rest = [Y|Zs], '$at'(M, Ys, X, Zs) ).

'$places'([X|_], X, N, N).
'$places'([_|Ys], X, N, Index) :- M is N + 1, '$places'(Ys, X, M, Index).

'$places'([X|Rest], X, Rest, N, N).
'$places'([Y|Ys], X, [Y|Rest], N, Index) :- M is N + 1, '$places'(Ys, X, Rest, M, Index).

last([X|Xs], Last) :- '$last'(Xs, X, Last).

'$last'([], Last, Last).
'$last'([X|Xs], _, Last) :- '$last'(Xs, X, Last).

nextto(X, Y, [X, Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).

prefix(Part, Whole) :- append(Part, _, Whole).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

permutation(Xs, Ys) :- ( is_list(Ys) -> same_length(Ys, Xs) ; same_length(Xs, Ys) ), '$permute'(Xs, Ys).

'$permute'([], []).
'$permute'([X|Xs], [Y|Ys]) :- select(Y, [X|Xs], Rest), '$permute'(Rest, Ys).

flatten(Tree, List) :- '$flatten'(Tree, Flat, []), List = Flat.

'$flatten'(Tree, List, Tail) :-
    (   Tree == [] -> List = Tail
    ;   nonvar(Tree), Tree = [First|Rest] -> '$flatten'(First, List, Middle), '$flatten'(Rest, Middle, Tail)
    ;   List = [Tree|Tail]
    ).

sum_list(Xs, Sum) :- '$sum'(Xs, 0, Sum).
sumlist(Xs, Sum) :- '$sum'(Xs, 0, Sum).
max_list([X|Xs], Max) :- First is X, '$max'(Xs, First, Max).
min_list([X|Xs], Min) :- First is X, '$min'(Xs, First, Min).

'$sum'([], Sum, Sum).
'$sum'([X|Xs], Before, Sum) :- After is Before + X, '$sum'(Xs, After, Sum).

'$max'([], Max, Max).
'$max'([X|Xs], Before, Max) :- After is max(Before, X), '$max'(Xs, After, Max).

'$min'([], Min, Min).
'$min'([X|Xs], Before, Min) :- After is min(Before, X), '$min'(Xs, After, Min).

max_member(Max, List) :- sort(0, @>=, List, [Max|_]).
min_member(Min, List) :- msort(List, [Min|_]).

delete([], _, []).
delete([Y|Ys], X, Rest) :- ( Y \= X -> Rest = [Y|Zs] ; Rest = Zs ), delete(Ys, X, Zs).

subtract([], _, []).
subtract([X|Xs], Ys, Rest) :- ( memberchk(X, Ys) -> Rest = Zs ; Rest = [X|Zs] ), subtract(Xs, Ys, Zs).

intersection([], _, []).
intersection([X|Xs], Ys, Both) :- ( memberchk(X, Ys) -> Both = [X|Zs] ; Both = Zs ), intersection(Xs, Ys, Zs).

union(Xs, Ys, All) :- subtract(Xs, Ys, Own), append(Own, Ys, All).

subset([], _).
subset([X|Xs], Ys) :- memberchk(X, Ys), subset(Xs, Ys).

list_to_set(List, Set) :-
    must_be(list, List), '$numbered'(List, 1, Numbered),
    sort(1, @<, Numbered, Firsts), sort(2, @<, Firsts, InOrder), pairs_keys(InOrder, Set).

'$numbered'([], _, []).
'$numbered'([X|Xs], N, [X-N|Pairs]) :- M is N + 1, '$numbered'(Xs, M, Pairs).

is_set(List) :- is_list(List), sort(List, Set), same_length(List, Set).

clumped([], []).
clumped([X|Xs], [X-Count|Pairs]) :- '$clump'(Xs, X, 1, Count, Rest), clumped(Rest, Pairs).

'$clump'(List, X, N, Count, Rest) :-
    ( List = [Y|Ys], X == Y -> M is N + 1, '$clump'(Ys, X, M, Count, Rest) ; Count = N, Rest = List ).

predsort(Order, List, Sorted) :-
    length(List, Length),
    (   Length < 2 -> Sorted = List
    ;   Half is Length // 2, length(Front, Half), append(Front, Back, List),
        predsort(Order, Front, Left), predsort(Order, Back, Right), '$merge'(Left, Right, Order, Merged)
    ->  Sorted = Merged
    ).

'$merge'([], Ys, _, Ys) :- !.
'$merge'(Xs, [], _, Xs) :- !.
'$merge'([X|Xs], [Y|Ys], Order, Merged) :-
    call(Order, Delta, X, Y), !,
    (   Delta = (<) -> Merged = [X|Zs], '$merge'(Xs, [Y|Ys], Order, Zs)
    ;   Delta = (>) -> Merged = [Y|Zs], '$merge'([X|Xs], Ys, Order, Zs)
    ;   Delta = (=), '$merge'([X|Xs], Ys, Order, Merged)
    ).

% Ordered sets.

list_to_ord_set(List, Set) :- sort(List, Set).
ord_union(Xs, Ys, Set) :- '$merge'(Xs, Ys, compare, Set).
ord_add_element(Xs, X, Set) :- ord_union(Xs, [X], Set).
ord_del_element(Xs, X, Set) :- ord_subtract(Xs, [X], Set).
ord_intersection(Xs, Ys, Set) :- ord_subtract(Xs, Ys, Own), ord_subtract(Xs, Own, Set).
ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).
ord_memberchk(X, [Y|Ys]) :- ( X == Y -> true ; X @> Y, ord_memberchk(X, Ys) ).

ord_subtract([], _, []) :- !.
ord_subtract(Xs, [], Xs) :- !.
ord_subtract([X|Xs], [Y|Ys], Set) :-
    (   X == Y -> ord_subtract(Xs, Ys, Set)
    ;   X @< Y -> Set = [X|Zs], ord_subtract(Xs, [Y|Ys], Zs)
    ;   ord_subtract([X|Xs], Ys, Set)
    ).

% Pairs.

pairs_keys_values([], [], []).
pairs_keys_values([K-V|Pairs], [K|Ks], [V|Vs]) :- pairs_keys_values(Pairs, Ks, Vs).

pairs_keys(Pairs, Keys) :- pairs_keys_values(Pairs, Keys, _).
pairs_values(Pairs, Values) :- pairs_keys_values(Pairs, _, Values).

map_list_to_pairs(Goal, Xs, Pairs) :- maplist(Goal, Xs, Keys), pairs_keys_values(Pairs, Keys, Xs).

group_pairs_by_key([], []).
group_pairs_by_key([K-V|Pairs], [K-[V|Vs]|Groups]) :- '$group'(Pairs, K, Vs, Rest), group_pairs_by_key(Rest, Groups).

'$group'(Pairs, Key, Values, Rest) :-
    ( Pairs = [K-V|More], K == Key -> Values = [V|Vs], '$group'(More, Key, Vs, Rest) ; Values = [], Rest = Pairs ).

% Applying a goal to a list.

maplist(_, []).
maplist(Goal, [A|As]) :- call(Goal, A), maplist(Goal, As).

maplist(_, [], []).
maplist(Goal, [A|As], [B|Bs]) :- call(Goal, A, B), maplist(Goal, As, Bs).

maplist(_, [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs]) :- call(Goal, A, B, C), maplist(Goal, As, Bs, Cs).

maplist(_, [], [], [], []).
maplist(Goal, [A|As], [B|Bs], [C|Cs], [D|Ds]) :- call(Goal, A, B, C, D), maplist(Goal, As, Bs, Cs, Ds).

foldl(_, [], V, V).
foldl(Goal, [A|As], V0, V) :- call(Goal, A, V0, V1), foldl(Goal, As, V1, V).

foldl(_, [], [], V, V).
foldl(Goal, [A|As], [B|Bs], V0, V) :- call(Goal, A, B, V0, V1), foldl(Goal, As, Bs, V1, V).

include(Goal, Xs, In) :- partition(Goal, Xs, In, _).
exclude(Goal, Xs, Out) :- partition(Goal, Xs, _, Out).

partition(_, [], [], []).
partition(Goal, [X|Xs], In, Out) :-
    ( call(Goal, X) -> In = [X|Ys], partition(Goal, Xs, Ys, Out) ; Out = [X|Zs], partition(Goal, Xs, In, Zs) ).

convlist(_, [], []).
convlist(Goal, [X|Xs], List) :- ( call(Goal, X, Y) -> List = [Y|Ys] ; List = Ys ), convlist(Goal, Xs, Ys).

% Atoms.

atom_codes(Atom, Codes) :- ( var(Atom) -> '$atom'(Codes, Atom) ; '$codes'(Atom, Codes) ).
atom_chars(Atom, Chars) :- ( var(Atom) -> '$atom'(Chars, Atom) ; '$chars'(Atom, Chars) ).
number_codes(Number, Codes) :- ( var(Number) -> '$parse'(Codes, Number) ; '$codes'(Number, Codes) ).
number_chars(Number, Chars) :- ( var(Number) -> '$parse'(Chars, Number) ; '$chars'(Number, Chars) ).

'$parse'(Text, Number) :-
    '$atom'(Text, Spaced), '$codes'(Spaced, Codes), '$unspaced'(Codes, Rest), '$atom'(Rest, Atom),
    ( '$number'(Atom, Found) -> Number = Found ; throw(error(syntax_error(illegal_number), _)) ).

'$unspaced'(Codes, Rest) :- ( Codes = [C|Cs], code_type(C, space) -> '$unspaced'(Cs, Rest) ; Rest = Codes ).

atom_number(Atom, Number) :-
    ( atom(Atom) -> '$number'(Atom, Number) ; var(Atom) -> '$join'([Number], '', Atom) ; type_error(atom, Atom) ).

name(X, Codes) :-
    ( nonvar(X) -> '$codes'(X, Codes) ; '$atom'(Codes, Atom), ( '$number'(Atom, Number) -> X = Number ; X = Atom ) ).

char_code(Char, Code) :-
    (   var(Char) -> must_be(integer, Code), '$atom'([Code], Char)
    ;   atom(Char), '$codes'(Char, [Own]) -> Code = Own
    ;   type_error(character, Char)
    ).

atom_length(Atom, Length) :-
    '$codes'(Atom, Codes), ( var(Length) -> true ; '$natural'(Length) ), length(Codes, Length).

atom_concat(A, B, Whole) :-
    (   nonvar(A), nonvar(B) -> '$join'([A, B], '', Joined), '$same_text'(Whole, Joined)
    ;   '$codes'(Whole, Codes),
        ( nonvar(A) -> '$codes'(A, As) ; nonvar(B) -> '$codes'(B, Bs) ; true ),
        append(As, Bs, Codes), atom_codes(A, As), atom_codes(B, Bs)
    ).

'$same_text'(X, Atom) :- ( var(X) -> X = Atom ; '$join'([X], '', Atom) ).

sub_atom(Atom, Before, Length, After, Part) :-
    '$codes'(Atom, Codes), length(Codes, Total),
    ( nonvar(Part) -> '$codes'(Part, Own), length(Own, Length) ; true ),
    ( nonvar(Length), nonvar(After) -> Before is Total - Length - After ; true ),
    (   nonvar(Before) -> Before >= 0, length(Skipped, Before), append(Skipped, Rest, Codes)
    ;   '$tails'(Codes, 0, Before, Rest)
    ),
    Left is Total - Before,
    ( nonvar(After) -> Length is Left - After, Length >= 0 ; between(0, Left, Length), After is Left - Length ),
    length(Own, Length), append(Own, _, Rest), atom_codes(Part, Own).

'$tails'(Rest, N, N, Rest).
'$tails'([_|Codes], N, Before, Rest) :- M is N + 1, '$tails'(Codes, M, Before, Rest).

atomic_list_concat(Parts, Atom) :- atomic_list_concat(Parts, '', Atom).
atomic_list_concat(Parts, Separator, Atom) :-
    (   ground(Parts) -> must_be(list, Parts), '$join'(Parts, Separator, Joined), '$same_text'(Atom, Joined)
    ;   '$codes'(Separator, Mark), '$codes'(Atom, Codes),
        ( Mark == [] -> instantiation_error(Parts) ; '$split'(Codes, Mark, Parts) )
    ).

'$split'(Codes, Mark, [Part|Parts]) :-
    (   append(Front, Marked, Codes), append(Mark, Rest, Marked)
    ->  atom_codes(Part, Front), '$split'(Rest, Mark, Parts)
    ;   atom_codes(Part, Codes), Parts = []
    ).

upcase_atom(Atom, Upper) :- '$codes'(Atom, Codes), maplist('$upper', Codes, Changed), '$atom'(Changed, Upper).
downcase_atom(Atom, Lower) :- '$codes'(Atom, Codes), maplist('$lower', Codes, Changed), '$atom'(Changed, Lower).

'$upper'(Code, Upper) :- '$class'(Code, _, _, Upper).
'$lower'(Code, Lower) :- '$class'(Code, _, Lower, _).

term_to_atom(Term, Atom) :-
    ( var(Atom) -> '$formatted'('~q', [Term], Atom) ; '$refuse'('a way to read terms while a program runs') ).

char_type(Char, Type) :- '$typed'(Char, Type, char).
code_type(Code, Type) :- '$typed'(Code, Type, code).

'$typed'(X, Type, Form) :-
    (   ( var(X) ; var(Type) ) -> '$refuse'('char_type/2 or code_type/2 with an unbound character or type')
    ;   '$as_code'(X, Code), '$class'(Code, Classes, Lower, Upper),
        (   Type = digit(Weight) -> memberchk(digit, Classes), Weight is Code - 0'0
        ;   Type = upper(Other) -> memberchk(upper, Classes), '$in_form'(Form, Other, Lower)
        ;   Type = lower(Other) -> memberchk(lower, Classes), '$in_form'(Form, Other, Upper)
        ;   memberchk(Type, [alnum, alpha, csym, csymf, digit, space, white, upper, lower, punct, graph, end_of_line])
        ->  memberchk(Type, Classes)
        ;   '$refuse'('this type of character')
        )
    ).

'$as_code'(X, Code) :- ( integer(X) -> Code = X ; char_code(X, Code) ).
'$in_form'(Form, X, Code) :- ( nonvar(X) -> '$as_code'(X, Code) ; Form == code -> X = Code ; char_code(X, Code) ).

% Operators.

op(Priority, Type, Names) :-
    must_be(integer, Priority), must_be(atom, Type),
    ( is_list(Names) -> List = Names ; List = [Names] ),
    forall(member(Name, List), ( must_be(atom, Name), '$op'(Priority, Type, Name) )).

current_op(Priority, Type, Name) :- '$operators'(All), member(op(Priority, Type, Name), All).

% Output. The numbers are the styles of syntax/writer.h.

write(X) :- '$write'(user_output, X, 4).
print(X) :- '$format'(user_output, '~p', [X]).
writeq(X) :- '$write'(user_output, X, 5).
write_canonical(X) :- '$write'(user_output, X, 19).
writeln(X) :- write(X), nl.
nl :- '$write'(user_output, '\n', 0).
put_char(Char) :- char_code(Char, _), write(Char).
tab(N) :- Count is N, forall(between(1, Count, _), write(' ')).

write(Stream, X) :- '$write'(Stream, X, 4).
writeq(Stream, X) :- '$write'(Stream, X, 5).
writeln(Stream, X) :- write(Stream, X), nl(Stream).
nl(Stream) :- '$write'(Stream, '\n', 0).
flush_output(_) :- flush_output.

write_term(X, Options) :- must_be(list, Options), foldl('$style', Options, 0, Style), '$write'(user_output, X, Style).

'$style'(Option, Before, After) :-
    (   memberchk(Option-Bit, [quoted(true)-1, ignore_ops(true)-2, numbervars(true)-4, spacing(next_argument)-8])
    ->  After is Before \/ Bit
    ;   arg(1, Option, false) -> After = Before
    ;   '$refuse'('this option of write_term/2')
    ).

format(Control) :- '$format'(user_output, Control, []).
format(Control, Arguments) :- '$format'(user_output, Control, Arguments).
format(Sink, Control, Arguments) :-
    (   var(Sink) -> instantiation_error(Sink)
    ;   Sink = atom(Atom) -> '$formatted'(Control, Arguments, Atom)
    ;   Sink = codes(Codes) -> '$formatted'(Control, Arguments, Atom), '$codes'(Atom, Codes)
    ;   Sink = chars(Chars) -> '$formatted'(Control, Arguments, Atom), '$chars'(Atom, Chars)
    ;   Sink = string(_) -> '$refuse'(strings)
    ;   '$format'(Sink, Control, Arguments)
    ).
