cli_sources += files('page.c', 'perfetto.c', 'rehearsal.c', 'remedy.c', 'scratch.c', 'spending.c', 'verdict.c', 'wording.c')

# The report's markup, style and script, as C strings.
page_parts = configuration_data()
foreach part : ['html', 'css', 'js']
  text = import('fs').read('page.' + part)
  foreach character : ['\\', '"', '?']
    text = text.replace(character, '\\' + character)
  endforeach
  page_parts.set('PAGE_' + part.to_upper(), '"' + text.replace('\n', '\\n') + '"')
endforeach
configure_file(output: 'page_parts.h', configuration: page_parts)
