engine_sources += files('lookahead.c', 'strategy.c', 'tabulate.c', 'tasks.c')

subdir('machine')
subdir('sharing')
subdir('specialize')
subdir('unfold')
subdir('scheduler')
subdir('trace')
