sqlite = dependency('sqlite3', version: '>= 3.33', required: get_option('store'))
if not sqlite.found()
  subdir_done()
endif

sqlite_header = sqlite.partial_dependency(compile_args: true)
is_linked = 'sqlite' in linked_libraries
tool_libraries += {'sqlite': declare_dependency(
  link_with: static_library('tenon-sqlite', 'sqlite.c',
    c_args: is_linked ? linked_flags : [],
    dependencies: [libtenon, is_linked ? sqlite : sqlite_header],
  ),
  include_directories: tool_library_headers,
  dependencies: sqlite_header,
)}
