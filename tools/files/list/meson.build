files_sources += files(
  'list.c',
  'search.c',
)
