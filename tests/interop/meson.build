test_programs += executable('conformance-server', 'conformance_server.c', dependencies: libtenon)
