test_programs += executable('test-server',
  'server.c', 'shapes.c', 'faults.c', 'ledger.c',
  dependencies: [libtenon, toolsets['examples']],
)
test_programs += executable('later-server', 'later_server.c', dependencies: libtenon)
if not windows
  test_programs += executable('oven', meson.project_source_root() / 'examples/own-loop/oven.c',
    dependencies: libtenon)
endif
