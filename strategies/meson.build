engine_sources += files('strategy.c')

subdir('machine')
subdir('sharing')
subdir('explain')
subdir('transform')
subdir('scheduler')
subdir('trace')
subdir('pending')
