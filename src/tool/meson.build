library_sources += files(
  'call.c',
  'mount.c',
  'registry.c',
  'result.c',
  'services.c',
  'settings.c',
)
