engine_sources += files('language.c', 'lexer.c', 'print.c', 'rules.c', 'spec.c', 'term.c')
