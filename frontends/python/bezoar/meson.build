python_sources += files(
  'bezoar.c',
  'builder.c',
  'definitions.c',
  'expressions.c',
  'lookup.c',
  'operators.c',
  'patterns.c',
  'perform.c',
  'sets.c',
  'statements.c',
  'syntax.c',
)
