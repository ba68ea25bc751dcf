python_sources += files('bytecode.c', 'layout.c', 'places.c')
