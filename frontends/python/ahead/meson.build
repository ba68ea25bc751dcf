subdir('frames')
subdir('overlay')
subdir('evaluate')
subdir('start')
