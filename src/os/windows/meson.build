library_sources += files(
  'convert.c',
  'errors.c',
)
