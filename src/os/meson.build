# A subject has one header, here or in include/tenon, and its source in each system's folder. The
# sources here are built on those, and serve every system.
subdir(host_machine.system() == 'windows' ? 'windows' : 'posix')
library_sources += files(
  'draft.c',
  'file.c',
  'guest.c',
  'path.c',
)
