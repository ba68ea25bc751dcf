engine_sources += files('comprehension.c', 'conditions.c', 'instance.c', 'library.c', 'log.c', 'narrate.c', 'outline.c', 'present.c', 'stepper.c', 'view.c')
