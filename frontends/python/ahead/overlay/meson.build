python_sources += files('library.c', 'overlay.c', 'paths.c', 'scout.c', 'settle.c', 'values.c')
