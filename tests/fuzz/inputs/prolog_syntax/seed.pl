#!/usr/bin/env swipl
op(200, yf, [done, 'so so']).
/* numbers */ n(0'a, 0''', 0'\n, 0x1F, 2'101, 1_000, -3, - 3, 1.5e10, 1.0Inf) :- a done, \+ b ; c -> !. % end
t('it''s\x41\\u00e9\c  ', "text", `codes`, [a, B|_], {x, B}, '$VAR'(27), - (-), é).
s(X), [p] --> [a], "bc", {X = 1}, !, \+ s(X), (X | call(f, 1) -> []).
format('~w~t~8|~2d~`-t~+~s~a~*c~16r~N', [f(X), 314, "ab", c, 2, 65, 255]).
