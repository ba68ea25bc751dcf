test(
  'types',
  executable('types_test', 'tables_test.c', dependencies: unit),
  args: meson.current_source_dir(),
  timeout: 300,
)
test('random types', executable('random_types_test', 'random_test.c', dependencies: unit), timeout: 300)
