library_sources += files(
  'beneath.c',
  'find.c',
  'folders.c',
  'hidden.c',
  'names.c',
  'own_files.c',
  'paths.c',
  'refusal.c',
)
