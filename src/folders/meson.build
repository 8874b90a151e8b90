folder_sources = files(
  '../base/glob.c',
  '../base/glob_match.c',
  'beneath.c',
  'find.c',
  'folders.c',
  'hidden.c',
  'names.c',
  'own_files.c',
  'paths.c',
  'refusal.c',
)
