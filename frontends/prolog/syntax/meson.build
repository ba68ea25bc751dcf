engine_sources += files('format.c', 'grammar.c', 'lexer.c', 'operators.c', 'reader.c', 'term.c', 'writer.c')
