cli_sources += files('evaluation.c', 'page.c', 'recording.c', 'steps.c', 'text.c')
