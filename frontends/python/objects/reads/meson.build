python_sources += files('hooks.c', 'watch.c')
