running = static_library('running', 'running.c', dependencies: engine)

foreach name : ['graph', 'real', 'derived', 'machine', 'pending', 'saved']
  test(name, executable(name + '_test', name + '_test.c', link_with: running, dependencies: unit))
endforeach
test('random programs', executable('random_test', 'random_test.c', 'generator.c', link_with: running, dependencies: unit))
test('native code', executable('native_test', 'native_test.c', 'generator.c', link_with: running, dependencies: unit))
test('optimizer', executable('optimize_test', 'optimize_test.c', 'generator.c', link_with: running, dependencies: unit))
