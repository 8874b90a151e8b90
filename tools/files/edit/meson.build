files_sources += files(
  'edit.c',
  'indent.c',
  'replace.c',
  'sieve.c',
)
