engine_sources += files(
  'backoff.c',
  'call.c',
  'crowd.c',
  'ledger.c',
  'monitor.c',
  'offers.c',
  'shuffle.c',
  'strand.c',
  'throttle.c',
  'width.c',
)
