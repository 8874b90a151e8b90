library_sources += files(
  'entry.c',
  'file.c',
  'folder.c',
  'library.c',
  'metadata.c',
  'path.c',
  'process.c',
  'spawn.c',
)
