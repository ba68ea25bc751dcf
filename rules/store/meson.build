engine_sources += files('database.c', 'datum.c', 'identity.c', 'numbering.c', 'pack.c', 'results.c', 'store.c', 'unpack.c', 'upkeep.c')
engine_libraries += dependency('sqlite3', version: '>=3.31', include_type: 'system')
