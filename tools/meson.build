# Each folder adds its library to this table, unless it is left out or lacks a component.
toolsets = {}
# What a program must link beside the archives of these toolsets. Any of them may call libuv.
toolset_libraries = [libuv]
subdir('lib')
subdir('examples')
foreach name : ['files', 'store', 'basics', 'process', 'web']
  if get_option(name).allowed() and fs.is_dir(name)
    subdir(name)
  endif
endforeach

built_toolsets = [declare_dependency(include_directories: 'include')]
archives = []
foreach name, library : tool_libraries
  archives += library.as_link_whole()
endforeach
program_flags = ['-DTENON_VERSION="@0@"'.format(meson.project_version())]
foreach name, toolset : toolsets
  built_toolsets += toolset
  archives += toolset.as_link_whole()
  program_flags += '-DWITH_' + name.to_upper()
endforeach

# Authors get the toolsets as archives, from which a program takes only those that it names.
meson.override_dependency('tenon-toolsets',
  declare_dependency(dependencies: [built_toolsets, libtenon]))
if standalone
  install_headers('include/tenon/toolsets.h', subdir: 'tenon')
  installed_toolsets = static_library('tenon-toolsets', dependencies: archives, install: true)
  pkgconfig.generate(
    name: 'tenon-toolsets',
    description: 'libtenon with its own toolsets: ' + ', '.join(toolsets.keys()),
    libraries: ['-L${libdir}', '-ltenon-toolsets', toolset_libraries],
    requires: 'tenon',
  )
endif

subdir('new')
program_toolsets = built_toolsets + new_command
