nettle = dependency('nettle', static: static, required: false)
if not nettle.found()
  subdir_done()
endif

toolset_libraries += nettle
tool_libraries += {'sha256': declare_dependency(
  link_with: static_library('tenon-sha256', 'sha256.c', dependencies: [libtenon, nettle]),
  include_directories: tool_library_headers,
)}
