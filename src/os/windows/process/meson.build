library_sources += files(
  'command_line.c',
  'environment.c',
  'find.c',
  'output.c',
  'parent.c',
  'process.c',
  'spawn.c',
)
