test('requests', executable('test-requests', 'test_requests.c', dependencies: unit))
