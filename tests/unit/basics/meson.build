unit_tests += {'basics-library': executable('basics-library', 'library.c',
  dependencies: [unit_main, toolsets['basics']],
)}
