files_sources += files(
  'change.c',
  'create_directory.c',
  'move.c',
  'save.c',
  'seen.c',
  'system.c',
  'write.c',
)
