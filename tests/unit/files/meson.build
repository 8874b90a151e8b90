files_unit = [unit_main, toolsets['files']]
unit_tests += {
  'glob': executable('unit-glob', 'glob.c', dependencies: unit_main),
  'hidden-files': executable('unit-hidden-files', 'hidden.c', 'scratch.c',
    dependencies: files_unit),
}

if windows
  unit_tests += {
    'windows-names': executable('unit-windows-names', 'windows_names.c',
      include_directories: private_headers, dependencies: unit_main),
    'reparse-points': executable('unit-reparse-points', 'reparse_points.c', 'scratch.c',
      link_args: '-Wl,--wrap=' + ',--wrap='.join(
        ['NtCreateFile', 'NtFsControlFile', 'NtQueryDirectoryFile', 'NtQueryInformationFile']),
      include_directories: private_headers, dependencies: files_unit),
  }
endif

# The linker puts a test's own wrapper around each of these, under glibc's names for them.
files_wrapped = {
  'faults': [
    'calloc', 'close', 'fchmod', 'fchown', 'fdopendir', 'fgetxattr', 'flistxattr', 'flock',
    'fsetxattr', 'fstat64', 'fstatat64', 'fsync', 'ftruncate64', 'linkat', 'malloc', 'mkdirat',
    'openat64', 'pread64', 'pwrite64', 'readdir64', 'realloc', 'renameat', 'syscall', 'unlinkat',
    'utimensat', 'write',
  ],
  'crashes': [
    'fchmod', 'fsync', 'ftruncate64', 'linkat', 'mkdirat', 'openat64', 'pwrite64', 'renameat',
    'symlinkat', 'syscall', 'unlinkat', 'utimensat', 'write',
  ],
}
if cc.get_define('__GLIBC__', prefix: '#include <stdlib.h>') != ''
  foreach name, functions : files_wrapped
    unit_tests += {'file-' + name: executable('unit-file-' + name, name + '.c', 'scratch.c',
      link_args: '-Wl,--wrap=' + ',--wrap='.join(functions), dependencies: files_unit)}
  endforeach
endif
