test('heap', executable('heap_test', 'heap_test.c', dependencies: unit))
