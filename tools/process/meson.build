toolsets += {'process': declare_dependency(
  link_with: static_library('tenon-process',
    'process.c', 'allowed.c', 'capture.c',
    dependencies: libtenon,
  ),
  include_directories: '.',
)}
