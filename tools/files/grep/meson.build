files_sources += files(
  'grep_files.c',
  'pattern.c',
  'prefilter.c',
  'report.c',
  'search_file.c',
  'search_folder.c',
)
