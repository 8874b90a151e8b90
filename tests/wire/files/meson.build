if host_machine.system() == 'linux'
  test_programs += executable('old-kernel', 'old_kernel.c')
  test_programs += executable('tenon-no-jit', 'no_jit.c',
    objects: tenon.extract_all_objects(recursive: false),
    link_args: '-Wl,--wrap=pcre2_jit_compile_8', dependencies: [libtenon, program_toolsets])
endif
if windows
  test_programs += executable('other-program', 'other_program.c', link_args: ['-municode', '-lssp'])
endif
