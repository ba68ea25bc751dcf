python_sources += files('footprint.c', 'forecast.c', 'launch.c', 'reading.c', 'recipes.c')
