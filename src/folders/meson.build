library_sources += files(
  'access.c',
  'beneath.c',
  'find.c',
  'folders.c',
  'hidden.c',
  'move.c',
  'names.c',
  'own_files.c',
  'paths.c',
  'refusal.c',
  'rules.c',
)
