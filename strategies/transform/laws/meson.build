engine_sources += files('law.c', 'samples.c', 'trials.c')
