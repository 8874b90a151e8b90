unit_tests += {'process-capture': executable('process-capture', 'capture.c',
  dependencies: [unit_main, toolsets['process']],
)}
