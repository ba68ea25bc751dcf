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
subdir('frontends/prolog')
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

# A run checks only what it uses of the Haskell library, so the build checks all of it.
check_library = executable('check-library', 'frontends/haskell/check_library.c', dependencies: engine)
custom_target(output: 'library-checked', command: check_library, capture: true, build_by_default: true,
              env: {'ASAN_OPTIONS': 'detect_leaks=0'})

subdir('frontends/cli')
# Declared here so that it is built as build/atonce.
command = executable('atonce', cli_sources, dependencies: cli_libraries, install: true)

if get_option('system_files')
  subdir('frontends/c_api')

  # The command writes its own manual page and completion, from the tables that its help comes from.
  foreach file : [
    ['atonce.1', '--manual-page', get_option('mandir') / 'man1'],
    ['atonce.bash', '--bash-completion', get_option('datadir') / 'bash-completion/completions'],
  ]
    custom_target(output: file[0], command: [command, file[1]], capture: true, env: {'ASAN_OPTIONS': 'detect_leaks=0'},
                  install: true, install_dir: file[2])
  endforeach
endif

subdir('frontends/python')

if get_option('tests')
  subdir('tests')
endif
