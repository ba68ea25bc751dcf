test('store', executable('test-store', 'test_store.c', dependencies: unit))
