files_sources += files(
  'change.c',
  'difference.c',
  'expiry.c',
  'history.c',
  'journal.c',
  'overwrite.c',
  'record.c',
  'step.c',
  'tree.c',
  'version.c',
)
