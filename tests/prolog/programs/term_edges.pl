% Inspection, order and text of terms, and their errors.
:- initialization(main).

main :- forall(goal(Goal), show(Goal)).

show(Goal) :-
    catch(findall(Goal, limit(6, Goal), Answers), error(Error, _), Answers = Error),
    \+ \+ ( numbervars(Goal-Answers, 0, _), format('~q~n    ~q~n', [Goal, Answers]) ).

goal((functor(f(a, b), N, A), functor(T, g, 2), functor(U, 3, 0), functor([a], M, B))).
goal((functor(_, _, 2))).
goal((functor(_, f(x), 1))).
goal((arg(N, f(a, b), X))).
goal((arg(0, f(a), _))).
goal((arg(1, a, _))).
goal((f(a, B) =.. L, T =.. [g, 1], U =.. [7])).
goal((_ =.. [f|_])).
goal((_ =.. [f(a), 1])).
goal((copy_term(f(X, Y, X), T))).
goal((term_variables(f(X, g(Y, X), Z), Vs))).
goal((ground(f(a)), \+ ground(f(_)), is_list([a]), \+ is_list([a|_]))).
goal((atomic([]), callable(f(x)), \+ callable(3), compound([a]))).
goal((atom([]))).
goal((callable([]))).
goal((msort([b, 2, f(x), [], a, g(a, b), 1, 'B', [c], 100000000000000000000, f(a)], L))).
goal((sort([c, a, b, a], L))).
goal((sort(0, @>=, [1, 3, 2, 3], L))).
goal((sort(1, @<, [f(2, a), f(1, b), f(2, c)], L))).
goal((sort(1, @>, [f(2, a), f(1, b), f(2, c)], L))).
goal((keysort([b-1, a-2, b-0, a-1], L))).
goal((keysort([a], _))).
goal((sort([a|_], _))).
goal((msort(a, _))).
goal((predsort([O, A, B]>>compare(O, A, B), [c, a, b, a], L))).
goal((compare(O, f(a), f(b)), compare(P, g(a), f(a, b)), compare(Q, 1, a))).
goal((f(A, B) =@= f(B, A), f(A, A) \=@= f(A, B))).
goal((subsumes_term(f(_), f(a)), \+ subsumes_term(f(a), f(_)))).
goal((unify_with_occurs_check(X, f(X)))).
goal((atom_codes(X, [0'h, 0'é]), atom_chars(123, Cs), atom_length('héé', N), char_code(C, 0'a))).
goal((atom_chars(X, ['1', '2']), number_codes(N, [0' , 0'4, 0'2]), number_chars(M, [-, '7']))).
goal((number_codes(_, [0'a]))).
goal((atom_chars(_, [a|_]))).
goal((atom_number('12', X), \+ atom_number('1a', _), atom_number('0x1F', Y), atom_number('-3', Z))).
goal((atom_concat(X, Y, abc))).
goal((atom_concat(X, c, abc), atom_concat(a, 1, Y))).
goal((sub_atom(banana, B, L, A, ana))).
goal((sub_atom(abc, B, L, A, S))).
goal((sub_atom(hello, 1, 3, _, S), sub_atom(hello, _, 2, 0, T))).
goal((atomic_list_concat([a, 1, b], X), atomic_list_concat([a, b], ', ', Y), atomic_list_concat(L, -, 'a--b'))).
goal((atomic_list_concat([a, _], _))).
goal((upcase_atom('aB c', U), downcase_atom('aB', D), term_to_atom(f('A', 1 + 2), T))).
goal((char_type(a, alpha), char_type('5', digit(W)), code_type(0' , space), char_type('A', upper(L)))).
goal((name(X, [0'1]), name(Y, [0'a]))).
goal((format(atom(A), '~a-~d~t~8|x', [a, 1]))).
goal((current_op(P, T, mod))).
