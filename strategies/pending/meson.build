engine_sources += files('broker.c', 'lookahead.c', 'service.c', 'tasks.c')
