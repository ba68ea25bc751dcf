libatonce = shared_library(
  'atonce',
  files('atonce.c', 'blocking.c'),
  dependencies: engine,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: 0,
  install: true,
)
install_headers('atonce.h')
import('pkgconfig').generate(
  name: 'atonce',
  description: 'Does each computation once, and independent external calls at once',
  libraries: ['-L${libdir}', '-latonce'],
)

# All that an embedder has.
embedding = declare_dependency(link_with: libatonce, include_directories: '.')
