subdir('syntax')
subdir('names')
subdir('derive')
subdir('types')
subdir('translate')
subdir('runtime')

engine_sources += files(
  'language.c',
  'reading.c',
  'target/law_steps.c',
  'target/laws.c',
  'target/outline.c',
  'target/reader.c',
  'target/script.c',
  'target/shapes.c',
  'target/verify.c',
  'target/vocabulary.c',
  'target/write.c',
)
