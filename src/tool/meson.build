library_sources += files(
  'ask.c',
  'call.c',
  'mount.c',
  'registry.c',
  'result.c',
  'services.c',
  'settings.c',
)
