nettle = dependency('nettle', static: static, required: false)
if not nettle.found()
  subdir_done()
endif

toolset_libraries += nettle
tool_libraries += {'base64': declare_dependency(
  link_with: static_library('tenon-base64', 'base64.c', dependencies: [libtenon, nettle]),
  include_directories: tool_library_headers,
)}
