# The shim stands in front of glibc's allocator, which a sanitizer replaces.
if cc.has_function('__libc_malloc') and get_option('b_sanitize') == 'none'
  test_programs += shared_module('shim', 'shim.c', name_prefix: '', dependencies: dependency('dl'))
endif
