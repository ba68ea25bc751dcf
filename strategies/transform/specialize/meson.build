engine_sources += files(
  'calls.c',
  'compute.c',
  'deliver.c',
  'drive.c',
  'growth.c',
  'polish.c',
  'prepare.c',
  'residual.c',
  'specialize.c',
  'term.c',
  'versions.c',
)
