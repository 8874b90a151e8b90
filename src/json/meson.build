library_sources += files(
  'edit.c',
  'load.c',
  'parse.c',
  'raw.c',
  'scan.c',
  'strings.c',
  'write.c',
)
