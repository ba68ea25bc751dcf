engine_sources += files(
  'derivation.c',
  'ending.c',
  'instantiate.c',
  'library.c',
  'probe.c',
  'steps.c',
  'tuples.c',
  'use.c',
)
