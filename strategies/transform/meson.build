engine_sources += files('instance.c', 'rewrite.c', 'tabulate.c', 'target.c')

subdir('laws')
subdir('specialize')
subdir('unfold')
