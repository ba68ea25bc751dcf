engine_sources += files(
  'actions.c',
  'arrays.c',
  'cells.c',
  'files.c',
  'handles.c',
  'integers.c',
  'primitives.c',
  'process.c',
  'reals.c',
  'streams.c',
  'text.c',
  'values.c',
)
