test('print', executable('print_test', 'print_test.c', dependencies: unit))
