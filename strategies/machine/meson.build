engine_sources += files('compare.c', 'interpret.c', 'load.c', 'machine.c', 'operations.c', 'stack.c')
