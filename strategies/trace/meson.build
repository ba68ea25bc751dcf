engine_sources += files('equivalence.c', 'evidence.c', 'json.c', 'reader.c', 'record.c', 'scanner.c', 'timing.c', 'writer.c')
