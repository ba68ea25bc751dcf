engine_sources += files('backoff.c', 'call.c', 'ledger.c', 'monitor.c', 'offers.c', 'shuffle.c', 'strand.c', 'throttle.c')
