tool_libraries += {'charset': declare_dependency(
  link_with: static_library('tenon-charset', 'charset.c', dependencies: libtenon),
  include_directories: tool_library_headers,
)}
