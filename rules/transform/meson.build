engine_sources += files('instance.c', 'rewrite.c', 'target.c')
