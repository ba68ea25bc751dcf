engine_sources += files('instance.c', 'log.c', 'narrate.c', 'outline.c', 'present.c', 'stepper.c', 'view.c')
