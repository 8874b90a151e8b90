test_programs += executable('asking-server', 'server.c', dependencies: libtenon)
