python_sources += files('footprint.c', 'forecast.c', 'joins.c', 'launch.c', 'recipes.c')
