python_sources += files('bytecode.c', 'intruders.c', '../../objects/layout.c', 'places.c')
