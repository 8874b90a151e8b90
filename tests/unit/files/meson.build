files_unit = [unit_main, toolsets['files']]
unit_tests += {
  'glob': executable('unit-glob', 'glob.c', dependencies: unit_main),
  'hidden-files': executable('unit-hidden-files', 'hidden.c', 'scratch.c',
    dependencies: files_unit),
}

# The linker puts a wrapper that can fail around each of these, under glibc's names for them.
files_wrapped = []
foreach function : [
  'calloc', 'close', 'fchmod', 'fchown', 'fdopendir', 'fgetxattr', 'flistxattr', 'fsetxattr',
  'fstat64', 'fstatat64', 'fsync', 'ftruncate64', 'futimens', 'getentropy', 'malloc', 'mkdirat',
  'openat64', 'pread64', 'pwrite64', 'readdir64', 'realloc', 'renameat', 'renameat2', 'unlinkat',
  'write',
]
  files_wrapped += '-Wl,--wrap=' + function
endforeach
if cc.get_define('__GLIBC__', prefix: '#include <stdlib.h>') != ''
  unit_tests += {'file-faults': executable('unit-file-faults', 'faults.c', 'scratch.c',
    link_args: files_wrapped, dependencies: files_unit)}
endif
