library_sources += files(
  'entry.c',
  'file.c',
  'folder.c',
  'metadata.c',
  'path.c',
)
