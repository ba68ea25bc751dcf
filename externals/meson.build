engine_sources += files(
  'attempt.c',
  'events.c',
  'json.c',
  'libcurl.c',
  'model.c',
  'reply.c',
  'request.c',
  'transfer.c',
  'verdict.c',
  'web.c',
)
engine_libraries += [
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('libcurl', version: '>=7.68', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  dependency('dl'),
]
