cli_sources = files(
  'command.c',
  'completion.c',
  'figures.c',
  'help.c',
  'input.c',
  'interrupt.c',
  'main.c',
  'progress.c',
  'python.c',
  'session.c',
  'table.c',
  'terminal.c',
  'trial.c',
  'compare/comparison.c',
  'compare/growth.c',
  'compare/plot.c',
  'compare/readable.c',
  'compare/records.c',
  'compare/sizes.c',
  'repl/definitions.c',
  'repl/prompt.c',
  'commands/compare.c',
  'commands/repl.c',
  'commands/run.c',
  'commands/store.c',
)
cli_libraries = [
  engine,
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('libedit', include_type: 'system'),
]
cli_arguments = [
  '-DATONCE_PYTHON_VERSION="@0@"'.format(python.language_version()),
  '-DATONCE_PYTHON_PACKAGES="@0@"'.format(python.get_install_dir()),
]

# The command is linked once the machine is there.
fs = import('fs')
build_command = fs.exists('../../strategies/strategy.c')
if not fs.exists('../haskell/language.c')
  cli_arguments += '-Dhaskell_language=rec_language'
endif
if not build_command
  static_library('cli', cli_sources, c_args: cli_arguments, dependencies: cli_libraries)
endif
