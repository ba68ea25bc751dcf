engine_sources += files('arena.c', 'counters.c', 'error.c', 'heap.c', 'limits.c', 'source.c', 'spelling.c', 'symbols.c')
