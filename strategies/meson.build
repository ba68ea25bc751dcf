engine_sources += files('strategy.c')

subdir('machine')
subdir('sharing')
subdir('scheduler')
subdir('trace')
