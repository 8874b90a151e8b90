nettle = dependency('nettle', static: static, required: get_option('store'))
if not (sqlite.found() and nettle.found())
  subdir_done()
endif

store_sources = files(
  'fault.c',
  'show.c',
  'store.c',
  'blobs/cas_add.c',
  'blobs/cas_get.c',
  'blobs/cas_list.c',
  'blobs/export.c',
  'blobs/import.c',
  'content/canonical.c',
  'content/dialect.c',
  'content/hash.c',
  'content/type.c',
  'database/check.c',
  'database/checkpoint.c',
  'database/connection.c',
  'database/idle.c',
  'database/sql.c',
  'database/tables.c',
  'subjects/evo_add.c',
  'subjects/evo_head.c',
  'subjects/evo_history.c',
  'subjects/evo_list.c',
  'subjects/evo_revision.c',
)
store_libraries = []
foreach name : ['media', 'sha256', 'sqlite']
  store_libraries += tool_libraries[name]
endforeach

toolset_libraries += [libuv, nettle]
toolsets += {'store': declare_dependency(
  link_with: static_library('tenon-store', store_sources,
    dependencies: [libtenon, libuv.partial_dependency(compile_args: true), nettle, store_libraries],
  ),
  include_directories: '.',
)}
