# SQLite gives only its header here. It is loaded by the first call that needs it.
sqlite = dependency('sqlite3', version: '>= 3.33', required: get_option('store'))
nettle = dependency('nettle', static: static, required: get_option('store'))
if not (sqlite.found() and nettle.found())
  subdir_done()
endif

sqlite_name = 'libsqlite3.so.0'
if host_machine.system() == 'darwin'
  sqlite_name = sqlite.get_variable('libdir', default_value: '/usr/lib') / 'libsqlite3.dylib'
endif

toolset_libraries += nettle
toolsets += {'store': declare_dependency(
  link_with: static_library('tenon-store',
    'base64.c', 'blobs.c', 'canonical.c', 'check.c', 'checkpoint.c', 'commit.c', 'dialect.c',
    'disk.c', 'explain.c', 'export.c', 'file.c', 'hash.c', 'import.c', 'media.c', 'place.c',
    'show.c', 'sql.c', 'sqlite.c', 'store.c', 'subjects.c', 'tables.c',
    c_args: '-DSTORE_LIBSQLITE="@0@"'.format(sqlite_name),
    dependencies: [libtenon, nettle, sqlite.partial_dependency(compile_args: true)],
  ),
  include_directories: '.',
)}
