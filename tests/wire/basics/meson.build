test_programs += executable('basics-in-locale', 'in_locale.c',
  dependencies: [libtenon, toolsets['basics']],
)
