engine_sources += custom_target(
  'libraries',
  output: 'libraries.c',
  depfile: 'libraries.d',
  command: [
    find_program('embed.py'),
    '@OUTPUT@',
    '@DEPFILE@',
    meson.current_source_dir() / '..' / 'library',
    meson.current_source_dir() / '..' / 'prelude',
  ],
)

engine_sources += files(
  'bindings.c',
  'built_in.c',
  'expressions.c',
  'fixity.c',
  'fragments.c',
  'groups.c',
  'interface.c',
  'module.c',
  'namespace.c',
  'patterns.c',
  'records.c',
  'scope.c',
  'unknown.c',
  'world.c',
)
