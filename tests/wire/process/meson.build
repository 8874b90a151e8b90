test_programs += executable('portable-process', 'portable.c',
  dependencies: [libtenon, toolsets['process']],
)
