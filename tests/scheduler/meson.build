test('scheduler', executable('scheduler_test', 'scheduler_test.c', dependencies: unit))
