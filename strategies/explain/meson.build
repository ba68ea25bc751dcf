engine_sources += files('census.c', 'diagnosis.c', 'fingerprint.c', 'profile.c', 'roles.c')
