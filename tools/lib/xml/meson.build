expat = dependency('expat', static: static,
  required: get_option('files').enabled() or get_option('web').enabled())
if not expat.found() or 'unzip' not in tool_libraries
  subdir_done()
endif

toolset_libraries += expat
tool_libraries += {'xml': declare_dependency(
  link_with: static_library('tenon-xml', 'xml.c',
    dependencies: [libtenon, expat, tool_libraries['unzip']]),
  include_directories: tool_library_headers,
  dependencies: expat.partial_dependency(compile_args: true),
)}
