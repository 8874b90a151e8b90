unit_tests += {'process-capture': executable('process-capture', 'capture.c',
  dependencies: [unit_main, toolsets['process']],
)}
unit_tests += {'process-child': executable('process-child', windows ? 'child_windows.c' : 'child.c',
  include_directories: private_headers, dependencies: unit_main,
)}
