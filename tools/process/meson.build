toolset_libraries += libuv
toolsets += {'process': declare_dependency(
  link_with: static_library('tenon-process',
    'process.c', 'allowed.c', 'capture.c', 'child.c', 'exit_watch.c', 'launch.c',
    dependencies: libtenon,
  ),
  include_directories: '.',
)}
