test('growth', executable('growth_test', 'growth_test.c', '../../frontends/cli/compare/growth.c', dependencies: unit))

if get_option('system_files')
  test('library', executable('library_test', 'library_test.c', dependencies: [embedding, unit]))
  executable('embed', '../../examples/embedding/embed.c', dependencies: embedding)
endif
