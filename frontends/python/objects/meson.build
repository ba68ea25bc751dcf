python_sources += files(
  'changes.c',
  'copies.c',
  'differences.c',
  'digest.c',
  'keys.c',
  'kinds.c',
  'objects.c',
  'recent.c',
  'state.c',
  'state_type.c',
  'versions.c',
)
