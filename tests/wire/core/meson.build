test_programs += executable('test-server',
  'server.c', 'shapes.c', 'faults.c', 'ledger.c',
  dependencies: [libtenon, toolsets['examples']],
)
