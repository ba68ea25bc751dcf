engine_sources += files('derivation.c', 'instantiate.c', 'probe.c', 'steps.c', 'tuples.c')
