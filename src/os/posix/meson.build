library_sources += files(
  'abort.c',
  'entry.c',
  'file.c',
  'folder.c',
  'library.c',
  'metadata.c',
  'path.c',
  'process.c',
  'spawn.c',
)
