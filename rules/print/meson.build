engine_sources += files(
  'constant.c',
  'equations.c',
  'expression.c',
  'layout.c',
  'names.c',
  'readback.c',
  'rows.c',
  'tidy.c',
)
