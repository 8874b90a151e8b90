library_sources += files(
  'check.c',
  'decode.c',
  'describe.c',
  'encode.c',
  'form.c',
  'formats.c',
  'problems.c',
  'type.c',
)
