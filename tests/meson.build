# Unit tests. Whole programs are run by pytest; `scripts/test` runs both.
unit = declare_dependency(
  sources: files('support/unit.c'),
  dependencies: [engine, dependency('cunit', include_type: 'system')],
)

foreach area : ['core', 'engine', 'cli', 'scheduler', 'externals', 'store', 'trace', 'transform', 'types', 'logic', 'fuzz']
  subdir(area)
endforeach
