cli_sources = files(
  'command.c',
  'completion.c',
  'figures.c',
  'help.c',
  'html.c',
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
  'compare/reading.c',
  'compare/records.c',
  'compare/sizes.c',
  'derive/clauses.c',
  'derive/original.c',
  'derive/dry_run.c',
  'explain/advice.c',
  'explain/calls.c',
  'explain/steps.c',
  'tune/measure.c',
  'tune/search.c',
  'repl/definitions.c',
  'repl/prompt.c',
  'commands/check.c',
  'commands/compare.c',
  'commands/explain.c',
  'commands/repl.c',
  'commands/report.c',
  'commands/rules.c',
  'commands/run.c',
  'commands/show.c',
  'commands/specialize.c',
  'commands/store.c',
  'commands/tabulate.c',
  'commands/transform.c',
  'commands/tune.c',
)
subdir('show')
subdir('traces')

# A header for each page, which has its markup, style and script as the C strings of a PageParts (html.h).
foreach folder : ['show', 'traces']
  literals = []
  foreach part : ['html', 'css', 'js']
    text = import('fs').read(folder / 'page.' + part)
    foreach character : ['\\', '"', '?']
      text = text.replace(character, '\\' + character)
    endforeach
    literals += '"' + text.replace('\n', '\\n') + '"'
  endforeach
  configure_file(output: folder + '_page.h', configuration: {'PAGE_PARTS': '((PageParts){' + ', '.join(literals) + '})'})
endforeach

cli_libraries = [
  engine,
  dependency('json-glib-1.0', include_type: 'system'),
  dependency('libedit', include_type: 'system'),
]
configure_file(
  output: 'python_places.h',
  configuration: {
    'PYTHON_VERSION': '"@0@"'.format(python.language_version()),
    'PYTHON_PACKAGES': '"@0@"'.format(python.get_install_dir()),
  },
)
