# Each folder adds its library to this table, unless it is left out or lacks a component.
toolsets = {}
subdir('examples')
foreach name : ['files', 'store', 'basics', 'process', 'web']
  if get_option(name).allowed() and fs.is_dir(name)
    subdir(name)
  endif
endforeach

program_toolsets = []
program_flags = ['-DTENON_VERSION="@0@"'.format(meson.project_version())]
foreach name, toolset : toolsets
  program_toolsets += toolset
  program_flags += '-DWITH_' + name.to_upper()
endforeach

# Spares the program the loading of glibc's libm at each start.
if static and cc.has_header('gnu/lib-names.h')
  program_toolsets += declare_dependency(
    link_whole: static_library('lazy-libm', 'lazy_libm.c', c_args: '-fno-builtin'),
    dependencies: dependency('dl'),
  )
endif
