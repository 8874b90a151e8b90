files_sources += files(
  'document.c',
  'edit.c',
  'indent.c',
  'index.c',
  'nearest.c',
  'replace.c',
  'substring.c',
)
