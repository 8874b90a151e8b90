library_sources += files(
  'arena.c',
  'bom.c',
  'buffer.c',
  'convert.c',
  'glob.c',
  'glob_match.c',
  'library.c',
  'log.c',
  'log_file.c',
  'message.c',
  'number.c',
  'utf8.c',
)
