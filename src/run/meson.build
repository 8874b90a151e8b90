library_sources += files(
  'cache.c',
  'call_log.c',
  'client.c',
  'execute.c',
  'invoke.c',
  'isolate_child.c',
  'isolate_parent.c',
  'job.c',
  'live.c',
  'policy.c',
  'pool.c',
  'scheduler.c',
)
