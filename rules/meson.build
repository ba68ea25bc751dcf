engine_sources += files(
  'bytecode/branch.c',
  'bytecode/emit.c',
  'bytecode/emitter.c',
  'bytecode/site.c',
  'derived.c',
  'effects.c',
  'expr.c',
  'lower.c',
  'needs.c',
  'passes/constants.c',
  'passes/groups.c',
  'passes/hoist.c',
  'passes/lift.c',
  'passes/match.c',
  'passes/normal.c',
  'passes/simplify.c',
  'passes/sink.c',
  'passes/strictness.c',
  'passes/subterms.c',
  'picture.c',
  'program.c',
  'variables.c',
)

subdir('print')
subdir('store')
subdir('transform')
