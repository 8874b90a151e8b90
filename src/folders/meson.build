library_sources += files(
  'access.c',
  'find.c',
  'folders.c',
  'globs.c',
  'links.c',
  'move.c',
  'names.c',
  'own_files.c',
  'paths.c',
  'refusal.c',
  'rules.c',
  'spelling.c',
)
