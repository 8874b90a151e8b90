gumbo = dependency('gumbo', required: get_option('web'))
if not gumbo.found()
  subdir_done()
endif

markdown_flags = linked_flags
if 'gumbo' not in linked_libraries
  # gumbo's releases differ in their layout, so the one to load is the one that the header is from.
  gumbo_folder = gumbo.get_variable('libdir')
  if host_machine.system() == 'darwin'
    gumbo_file = gumbo_folder / run_command('readlink', gumbo_folder / 'libgumbo.dylib',
      check: true).stdout().strip()
  else
    gumbo_file = run_command('readlink', gumbo_folder / 'libgumbo.so', check: true).stdout().strip()
    gumbo_file = 'libgumbo.so.' + fs.name(gumbo_file).split('.')[2]
  endif
  markdown_flags = '-DGUMBO_FILE="@0@"'.format(gumbo_file)
  gumbo = gumbo.partial_dependency(compile_args: true)
endif

markdown_needs = [gumbo, tool_libraries['charset']]
tool_libraries += {'markdown': declare_dependency(
  link_with: static_library('tenon-markdown',
    'elements.c', 'formula.c', 'html.c', 'markdown.c', 'parse.c', 'preamble.c', 'prose.c',
    'reveal.c', 'table.c',
    c_args: markdown_flags,
    dependencies: [libtenon, markdown_needs],
  ),
  include_directories: tool_library_headers,
)}
