engine_sources += files(
  'abbreviations.c',
  'bindings.c',
  'constant.c',
  'equations.c',
  'expression.c',
  'layout.c',
  'library.c',
  'names.c',
  'readback.c',
  'rows.c',
  'term.c',
  'tidy.c',
)
