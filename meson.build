project(
  'atonce',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=2', 'debug=true', 'b_ndebug=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DATONCE_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

root = include_directories('.')
python = import('python').find_installation(get_option('python'), pure: false)

# Each folder adds its files to `engine_sources` and its libraries to `engine_libraries`.
engine_sources = []
engine_libraries = [
  dependency('glib-2.0', version: '>=2.68', include_type: 'system'),
  dependency('bdw-gc', version: '>=8.2', include_type: 'system'),
  dependency('gmp', include_type: 'system'),
  dependency('threads'),
  cc.find_library('m', required: false),
]

subdir('core')
subdir('graph')
subdir('rules')
subdir('strategies')
subdir('externals')
subdir('frontends/haskell')
subdir('frontends/rec')
engine_sources += files('frontends/language.c', 'frontends/options.c')

engine_archive = static_library(
  'atonce-engine',
  engine_sources,
  include_directories: root,
  dependencies: engine_libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
engine = declare_dependency(link_with: engine_archive, include_directories: root, dependencies: engine_libraries)

subdir('frontends/cli')
# Declared here so that it is built as build/atonce.
command = executable('atonce', cli_sources, c_args: cli_arguments, dependencies: cli_libraries, install: true, build_by_default: build_command)

subdir('frontends/python')

if get_option('tests')
  subdir('tests')
endif
