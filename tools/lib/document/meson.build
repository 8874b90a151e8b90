if 'xml' not in tool_libraries
  subdir_done()
endif

document_components = [tool_libraries['media'], tool_libraries['xml'], tool_libraries['unzip']]
tool_libraries += {'document': declare_dependency(
  link_with: static_library('tenon-document',
    'document.c', 'page.c', 'pdf.c',
    'office/cell.c', 'office/drawing.c', 'office/markup.c', 'office/numbering.c', 'office/office.c',
    'office/package.c', 'office/sheets.c', 'office/slides.c', 'office/word.c',
    dependencies: [libtenon, document_components],
  ),
  include_directories: tool_library_headers,
)}
