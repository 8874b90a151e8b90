# SQLite gives only its header here. It is loaded by the first call that needs it.
sqlite = dependency('sqlite3', version: '>= 3.33', required: get_option('store'))
if not sqlite.found()
  subdir_done()
endif

sqlite_header = sqlite.partial_dependency(compile_args: true)
tool_libraries += {'sqlite': declare_dependency(
  link_with: static_library('tenon-sqlite', 'sqlite.c', dependencies: [libtenon, sqlite_header]),
  include_directories: tool_library_headers,
  dependencies: sqlite_header,
)}
