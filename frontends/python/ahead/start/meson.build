python_sources += files('footprint.c', 'forecast.c', 'launch.c', 'recipes.c')
