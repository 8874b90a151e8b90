files_sources += files(
  'append.c',
  'copy.c',
  'create_directory.c',
  'delete.c',
  'destination.c',
  'move.c',
  'rewrite.c',
  'text_checks.c',
  'write.c',
)
