python_sources += files('copies.c', 'keys.c', 'objects.c')
