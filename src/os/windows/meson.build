subdir('process')
library_sources += files(
  'abort.c',
  'console.c',
  'convert.c',
  'errors.c',
  'library.c',
  'local_time.c',
  'log.c',
  'math.c',
  'signals.c',
  'streams.c',
  'system.c',
  'wakeup.c',
  'zone.c',
)
subdir('files')
