engine_sources += files('integer.c', 'node.c')
