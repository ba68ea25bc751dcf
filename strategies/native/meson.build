engine_sources += files(
  'calls.c',
  'flow.c',
  'function.c',
  'gates.c',
  'hosts.c',
  'match.c',
  'native.c',
  'numbers.c',
  'pages.c',
  'places.c',
  'stubs.c',
  'x86.c',
)
