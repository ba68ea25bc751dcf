engine_sources += files('dot.c', 'integer.c', 'keys.c', 'node.c', 'real.c', 'selectors.c', 'template.c')
