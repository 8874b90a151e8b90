library_sources += files(
  'decode.c',
  'describe.c',
  'encode.c',
  'problems.c',
  'type.c',
)
