engine_sources += files('dot.c', 'integer.c', 'node.c')
