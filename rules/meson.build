engine_sources += files('expr.c', 'program.c')

subdir('store')
subdir('transform')
