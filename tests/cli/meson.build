test('growth', executable('growth_test', 'growth_test.c', '../../frontends/cli/compare/growth.c', dependencies: unit))
