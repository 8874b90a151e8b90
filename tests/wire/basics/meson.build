test_programs += executable('unisolated-basics', 'unisolated.c',
  dependencies: [libtenon, toolsets['basics']],
)
