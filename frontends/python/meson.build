# The extension module and the package around it. Each folder adds its files to `python_sources`.
python_sources = files('exceptions.c', 'module.c', 'own_imports.c', 'schedules.c')
subdir('ahead')
subdir('bezoar')
subdir('calls')
subdir('dataflow')
subdir('externals')
subdir('objects')
subdir('objects/reads')
subdir('sharing')
subdir('store')

extension = python.extension_module(
  '_engine',
  python_sources,
  dependencies: [engine, python.dependency(include_type: 'system')],
  install: true,
  subdir: 'atonce',
)
install_subdir(
  'atonce',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: [
    '__pycache__',
    '_catalog/__pycache__',
    '_objects/__pycache__',
    '_objects/reads/__pycache__',
    '_sharing/__pycache__',
    '_spending/__pycache__',
    '_store/__pycache__',
    '_requests/__pycache__',
    '_store/version1/__pycache__',
    'ai/__pycache__',
    'library/__pycache__',
  ],
)

custom_target(
  'package',
  command: [python, files('stage.py'), meson.project_build_root() / 'python', extension, '@OUTPUT@'],
  output: 'staged',
  build_always_stale: true,
  build_by_default: true,
)
