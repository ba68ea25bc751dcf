test('print', executable('print_test', 'print_test.c', dependencies: unit))
test(
  'derived programs',
  executable('derived_programs_test', 'random_test.c', '../engine/generator.c', link_with: running, dependencies: unit),
  timeout: 300,
)
