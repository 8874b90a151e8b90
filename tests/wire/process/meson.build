if windows
  subdir_done()
endif

# The linker takes these two in place of the library's.
test_programs += executable('portable-process', 'portable.c',
  meson.project_source_root() / 'src/os/posix/process.c',
  meson.project_source_root() / 'src/os/posix/spawn.c',
  c_args: '-U__linux__',
  include_directories: private_headers,
  dependencies: [libtenon, toolsets['process']],
)
