unzip_zlib = dependency('zlib', static: static,
  required: get_option('files').enabled() or get_option('web').enabled())
if not unzip_zlib.found()
  subdir_done()
endif

toolset_libraries += unzip_zlib
tool_libraries += {'unzip': declare_dependency(
  link_with: static_library('tenon-unzip', 'unzip.c', dependencies: [libtenon, unzip_zlib]),
  include_directories: tool_library_headers,
  dependencies: unzip_zlib.partial_dependency(compile_args: true),
)}
