library_sources += files(
  'decode.c',
  'describe.c',
  'encode.c',
  'form.c',
  'problems.c',
  'type.c',
)
