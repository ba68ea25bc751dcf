subdir('syntax')
subdir('transform')

engine_sources += custom_target(
  'prolog-library',
  input: 'library.pl',
  output: 'library.c',
  command: [find_program('embed.py'), '@INPUT@', '@OUTPUT@'],
)

engine_sources += files(
  'runtime/arithmetic.c',
  'runtime/control.c',
  'runtime/copy.c',
  'runtime/inspection.c',
  'runtime/logic.c',
  'runtime/terms.c',
  'runtime/text.c',
  'runtime/variants.c',
  'compile/clause.c',
  'compile/compiler.c',
  'compile/goals.c',
  'compile/writer.c',
  'sharing/answers.c',
  'sharing/memo.c',
  'sharing/report.c',
  'sharing/saved.c',
  'sharing/tables.c',
  'language.c',
  'load.c',
  'steps.c',
)
