python_sources += files('codec.c', 'results.c')
