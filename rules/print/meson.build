engine_sources += files(
  'bindings.c',
  'constant.c',
  'equations.c',
  'expression.c',
  'layout.c',
  'names.c',
  'readback.c',
  'rows.c',
  'term.c',
  'tidy.c',
)
