cli_sources += files('evaluation.c', 'page.c', 'recording.c', 'steps.c', 'text.c')

# The page's markup, style and script, as C strings.
step_page_parts = configuration_data()
foreach part : ['html', 'css', 'js']
  text = import('fs').read('page.' + part)
  foreach character : ['\\', '"', '?']
    text = text.replace(character, '\\' + character)
  endforeach
  step_page_parts.set('PAGE_' + part.to_upper(), '"' + text.replace('\n', '\\n') + '"')
endforeach
configure_file(output: 'page_parts.h', configuration: step_page_parts)
