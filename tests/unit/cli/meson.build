# The linker puts a wrapper that can fail around the library's allocations.
export_wrapped = ['-Wl,--wrap=malloc', '-Wl,--wrap=calloc', '-Wl,--wrap=realloc']
if cc.has_multi_link_arguments(export_wrapped)
  unit_tests += {'export': executable('unit-export', 'export.c',
    link_args: export_wrapped, dependencies: [unit_main, toolsets['examples']])}
endif
