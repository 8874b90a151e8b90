if host_machine.system() == 'linux'
  test_programs += executable('old-kernel', 'old_kernel.c')
endif
