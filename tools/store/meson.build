store_dependencies = [
  dependency('sqlite3', version: '>= 3.33', static: static, required: get_option('store')),
  dependency('nettle', static: static, required: get_option('store')),
]

if store_dependencies[0].found() and store_dependencies[1].found()
  toolset_libraries += store_dependencies
  toolsets += {'store': declare_dependency(
    link_with: static_library('tenon-store',
      'base64.c', 'blobs.c', 'canonical.c', 'check.c', 'commit.c', 'dialect.c', 'disk.c',
      'explain.c', 'export.c', 'file.c', 'hash.c', 'import.c', 'media.c', 'place.c', 'show.c',
      'sql.c', 'store.c', 'subjects.c', 'tables.c',
      c_args: host_machine.system() == 'darwin' ? ['-Dst_mtim=st_mtimespec'] : [],
      dependencies: [libtenon, store_dependencies],
    ),
    include_directories: '.',
  )}
endif
