tool_libraries += {'media': declare_dependency(
  link_with: static_library('tenon-media', 'media.c', dependencies: libtenon),
  include_directories: tool_library_headers,
)}
