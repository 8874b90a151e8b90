files_sources += files(
  'finder.c',
  'grep.c',
  'pattern.c',
  'report.c',
  'scan.c',
)
