engine_sources += files(
  'bindings.c',
  'builtins.c',
  'choices.c',
  'driving.c',
  'listing.c',
  'plain.c',
  'program.c',
  'residual.c',
  'script.c',
  'specialize.c',
  'steps.c',
  'versions.c',
)
