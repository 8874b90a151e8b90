library_sources += files(
  'describe.c',
  'file.c',
  'folder.c',
  'link.c',
  'metadata.c',
  'open.c',
  'path.c',
  'rename.c',
  'spelling.c',
)
