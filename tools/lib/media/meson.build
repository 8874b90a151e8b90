tool_libraries += {'media': declare_dependency(
  link_with: static_library('tenon-media', 'media.c',
    include_directories: tool_library_headers,
    dependencies: libtenon,
  ),
  include_directories: tool_library_headers,
)}
