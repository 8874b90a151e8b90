library_sources += files(
  'loop.c',
  'reload.c',
  'serve.c',
  'trace.c',
)
