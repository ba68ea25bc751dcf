engine_sources += files('lookahead.c', 'strategy.c', 'tasks.c')

subdir('machine')
subdir('sharing')
subdir('specialize')
subdir('scheduler')
subdir('trace')
