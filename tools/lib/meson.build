# What several toolsets need. Each folder adds a dependency to this table, unless it lacks a
# component; its headers are included as "NAME/HEADER.h".
tool_libraries = {}
tool_library_headers = include_directories('.')
foreach name : ['charset', 'markdown', 'media', 'unzip', 'xml', 'document', 'sha256', 'sqlite']
  if fs.is_dir(name)
    subdir(name)
  endif
endforeach
