unit_tests += {'store-faults': executable('store-faults', 'faults.c',
  dependencies: [unit_main, toolsets['store'], sqlite],
)}
