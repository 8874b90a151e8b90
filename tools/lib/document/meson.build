is_needed = get_option('files').enabled() or get_option('web').enabled()
document_components = [
  dependency('zlib', static: static, required: is_needed),
  dependency('expat', static: static, required: is_needed),
]
foreach component : document_components
  if not component.found()
    subdir_done()
  endif
endforeach

toolset_libraries += document_components
tool_libraries += {'document': declare_dependency(
  link_with: static_library('tenon-document',
    'document.c', 'page.c', 'pdf.c', 'workbook.c',
    'office/cell.c', 'office/drawing.c', 'office/markup.c', 'office/numbering.c', 'office/office.c',
    'office/package.c', 'office/sheets.c', 'office/slides.c', 'office/word.c', 'office/xml.c',
    'office/zip.c',
    dependencies: [libtenon, document_components, tool_libraries['media']],
  ),
  include_directories: tool_library_headers,
)}
