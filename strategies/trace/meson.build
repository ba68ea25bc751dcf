engine_sources += files('json.c', 'record.c', 'writer.c')
