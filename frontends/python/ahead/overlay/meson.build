python_sources += files('library.c', 'overlay.c', 'paths.c', 'settle.c', 'values.c')
