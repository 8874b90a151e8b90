files_sources += files(
  'read_media.c',
  'read_text.c',
)
