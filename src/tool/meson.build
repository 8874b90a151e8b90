library_sources += files(
  'ask.c',
  'call.c',
  'later.c',
  'mount.c',
  'registry.c',
  'result.c',
  'services.c',
  'settings.c',
)
