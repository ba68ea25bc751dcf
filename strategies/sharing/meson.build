engine_sources += files('auto.c', 'call.c', 'memo.c', 'refine.c', 'report.c', 'saved.c', 'selection.c', 'sharing.c')
