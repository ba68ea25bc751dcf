python_sources += files('scout.c')

subdir('frames')
subdir('overlay')
subdir('evaluate')
subdir('start')
