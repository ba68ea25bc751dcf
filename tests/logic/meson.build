test('prolog syntax', executable('prolog_syntax_test', 'syntax_test.c', dependencies: unit))
