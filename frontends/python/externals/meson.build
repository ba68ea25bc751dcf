python_sources += files('transfer.c')
