test_programs += executable('shelf-server', 'server.c', dependencies: libtenon)
