files_components = [
  dependency('libpcre2-8', version: '>= 10.36', static: static, required: get_option('files')),
  dependency('nettle', static: static, required: get_option('files')),
]
foreach component : files_components
  if not component.found()
    subdir_done()
  endif
endforeach

toolset_libraries += files_components
toolsets += {'files': declare_dependency(
  link_with: static_library('tenon-files',
    'answer.c', 'diff.c', 'edit.c', 'encoding.c', 'files.c', 'find.c', 'finder.c', 'grep.c',
    'ignore.c', 'indent.c', 'io.c', 'list.c', 'media.c', 'move.c', 'pattern.c', 'read.c',
    'replace.c', 'report.c', 'save.c', 'scan.c', 'sieve.c', 'system.c', 'walk.c', 'write.c',
    dependencies: [libtenon, files_components],
  ),
  include_directories: '.',
)}
