engine_sources += files('auto.c', 'call.c', 'memo.c', 'refine.c', 'selection.c', 'sharing.c')
