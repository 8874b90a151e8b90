library_sources += files(
  'cache.c',
  'call_log.c',
  'execute.c',
  'invoke.c',
  'isolate.c',
  'isolated.c',
  'job.c',
  'live.c',
  'policy.c',
  'pool.c',
  'scheduler.c',
)
