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
