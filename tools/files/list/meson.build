files_sources += files(
  'directory_tree.c',
  'file_info.c',
  'list_allowed.c',
  'list_directory.c',
  'search_files.c',
)
