files_components = [
  dependency('libpcre2-8', version: '>= 10.36', static: static, required: get_option('files')),
  dependency('nettle', static: static, required: get_option('files')),
]
foreach component : files_components
  if not component.found()
    subdir_done()
  endif
endforeach

if 'document' not in tool_libraries
  subdir_done()
endif

files_sources = files(
  'answer.c',
  'approval.c',
  'diff.c',
  'encoding.c',
  'files.c',
  'ignore.c',
  'lines.c',
  'protect.c',
  'omissions.c',
  'seen.c',
  'selection.c',
  'target.c',
  'walk.c',
)
foreach job : ['edit', 'grep', 'journal', 'list', 'read', 'undo', 'write']
  subdir(job)
endforeach

files_libraries = []
foreach name : ['charset', 'document', 'media', 'sha256']
  files_libraries += tool_libraries.get(name, [])
endforeach

toolset_libraries += files_components
toolsets += {'files': declare_dependency(
  link_with: static_library('tenon-files', files_sources,
    dependencies: [libtenon, files_components, files_libraries],
  ),
  include_directories: '.',
)}
