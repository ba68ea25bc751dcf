python_sources += files('alarm.c', 'events.c', 'guard.c')
