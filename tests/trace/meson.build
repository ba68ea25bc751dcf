foreach name : ['equivalence', 'reader']
  test('trace ' + name, executable(name + '_test', name + '_test.c', dependencies: unit))
endforeach
