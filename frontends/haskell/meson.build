subdir('syntax')
subdir('names')
subdir('derive')
subdir('types')
subdir('translate')

engine_sources += files(
  'language.c',
  'reading.c',
  'runtime/actions.c',
  'runtime/arrays.c',
  'runtime/text.c',
  'runtime/values.c',
  'target/outline.c',
  'target/script.c',
  'target/write.c',
)
