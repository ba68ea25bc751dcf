subdir('machine')
subdir('sharing')
subdir('scheduler')
subdir('trace')
