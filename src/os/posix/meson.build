library_sources += files(
  'abort.c',
  'access.c',
  'entry.c',
  'file.c',
  'folder.c',
  'library.c',
  'metadata.c',
  'path.c',
  'process.c',
  'spawn.c',
)
