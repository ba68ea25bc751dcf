cli_sources = files(
  'command.c',
  'completion.c',
  'figures.c',
  'help.c',
  'input.c',
  'interrupt.c',
  'main.c',
  'options.c',
  'progress.c',
  'python.c',
  'session.c',
  'terminal.c',
  'commands/run.c',
)
cli_libraries = [engine]
cli_arguments = [
  '-DATONCE_PYTHON_VERSION="@0@"'.format(python.language_version()),
  '-DATONCE_PYTHON_PACKAGES="@0@"'.format(python.get_install_dir()),
]
