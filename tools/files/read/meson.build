files_sources += files(
  'excerpt.c',
  'read_media.c',
  'read_multiple.c',
  'read_text.c',
  'source.c',
  'text_cache.c',
)
