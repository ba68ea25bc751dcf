cli_sources += files('page.c', 'perfetto.c', 'rehearsal.c', 'remedy.c', 'scratch.c', 'spending.c', 'verdict.c', 'wording.c')
