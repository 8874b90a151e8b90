files_sources += files(
  'dfa.c',
  'grep_files.c',
  'matcher.c',
  'pattern.c',
  'prefilter.c',
  'report.c',
  'search_file.c',
  'search_folder.c',
)
