toolsets += {'examples': declare_dependency(
  link_with: static_library('tenon-examples', 'examples.c', dependencies: libtenon),
  include_directories: '.',
)}
