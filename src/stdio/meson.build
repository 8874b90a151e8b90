library_sources += files(
  'handover.c',
  'lines.c',
  'loop.c',
  'reload.c',
  'server.c',
  'signals.c',
  'streams.c',
  'trace.c',
)
