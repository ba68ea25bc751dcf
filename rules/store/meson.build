engine_sources += files(
  'claim.c',
  'database.c',
  'datum.c',
  'format.c',
  'identity.c',
  'locks.c',
  'notes.c',
  'numbering.c',
  'pack.c',
  'pages.c',
  'results.c',
  'salvage.c',
  'store.c',
  'unpack.c',
  'upkeep.c',
)
engine_libraries += dependency('sqlite3', version: '>=3.31', include_type: 'system')
