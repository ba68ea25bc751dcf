engine_sources += files(
  'containers.c',
  'derive.c',
  'order.c',
  'ranges.c',
  'text.c',
  'writer.c',
)
