engine_sources += files('lookahead.c', 'strategy.c', 'tasks.c')

subdir('machine')
subdir('sharing')
subdir('transform')
subdir('scheduler')
subdir('trace')
