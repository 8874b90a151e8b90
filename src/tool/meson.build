library_sources += files(
  'ask.c',
  'call.c',
  'gather.c',
  'later.c',
  'mount.c',
  'registry.c',
  'result.c',
  'roles.c',
  'services.c',
  'settings.c',
  'uri_template.c',
)
