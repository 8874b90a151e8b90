library_sources += files(
  'export.c',
  'fields.c',
  'limits.c',
  'lint.c',
  'plain.c',
  'reference.c',
)
