python_sources += files('bytecode.c', 'intruders.c', 'layout.c', 'places.c')
