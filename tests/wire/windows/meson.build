# An author's program, with libtenon as a DLL.
test_programs += executable('author', 'author.c',
  include_directories: public_headers,
  link_with: shared_libtenon,
  dependencies: library_headers,
)
test_programs += shared_library('sample', 'sample.c', soversion: '1')
