test_programs += executable('conformance-server', 'conformance_server.c', 'conformance_forms.c',
  dependencies: libtenon)
