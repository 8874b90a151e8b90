files_sources += files(
  'append.c',
  'change.c',
  'create_directory.c',
  'move.c',
  'save.c',
  'seen.c',
  'text_checks.c',
  'system.c',
  'write.c',
)
