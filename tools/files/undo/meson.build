files_sources += files(
  'empty_journal.c',
  'list_changes.c',
  'undo_changes.c',
)
