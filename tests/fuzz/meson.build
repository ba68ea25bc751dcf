# One line per parser; see fuzz.h.
fuzz_targets = [
  'events',
  'haskell',
  'haskell_syntax',
  'prolog_deriving',
  'prolog_syntax',
  'rec',
  'replies',
  'store_pages',
  'stored_rules',
  'scripts',
  'stored_values',
  'traces',
  'types',
]

foreach name : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, name + '.c', 'libfuzzer.c', dependencies: engine, link_args: '-fsanitize=fuzzer')
  else
    replay = executable('replay-' + name, name + '.c', 'replay.c', dependencies: engine)
    test('kept inputs of ' + name, replay, args: meson.current_source_dir() / 'inputs' / name)
  endif
endforeach
