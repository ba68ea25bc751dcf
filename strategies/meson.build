engine_sources += files('strategy.c', 'tasks.c')

subdir('machine')
subdir('sharing')
subdir('scheduler')
subdir('trace')
