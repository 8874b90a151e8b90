project('tenon', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  # The code is C11, but Meson probes a fallback's headers under the parent's standard.
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=3', 'b_pie=true',
    'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
fs = import('fs')

add_project_arguments(
  '-D_GNU_SOURCE', '-D_DARWIN_C_SOURCE',
  '-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-ffunction-sections', '-fdata-sections',
  language: 'c',
)
drop_unused = host_machine.system() == 'darwin' ? '-Wl,-dead_strip' : '-Wl,--gc-sections'
add_project_link_arguments(cc.get_supported_link_arguments(drop_unused), language: 'c')

# Hardening. Fortified calls need the optimiser, and would hide their faults from a sanitizer.
add_project_arguments('-fstack-protector-strong', cc.get_supported_arguments('-fno-plt'),
  language: 'c')
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', language: 'c')
endif
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,-z,relro,-z,now'), language: 'c')

# Loading shared libraries is most of a start, so programs take the small ones statically.
static = get_option('static_libraries')
# The large ones are loaded by the call that needs them, unless a program must carry them. Code that
# takes one of those has these flags, and so TENON_LIBRARY_LOAD finds it within.
linked_libraries = get_option('linked_libraries')
linked_flags = ['-DTENON_LIBRARY_IS_LINKED']

as_fallback = ['default_library=static', 'warning_level=0', 'werror=false']
libuv = dependency('libuv', version: '>= 1.44',
  default_options: as_fallback + ['build_tests=false', 'build_benchmarks=false'])
jansson = dependency('jansson', version: '>= 2.14', default_options: as_fallback)
# Parts of libc that some systems keep outside it.
system_dependencies = [
  dependency('threads'),
  dependency('dl', required: host_machine.system() != 'windows'),
  dependency('iconv'),
]
if host_machine.system() == 'windows'
  # The NT calls for files, and mingw-w64's checks of the stack and of fortified calls.
  system_dependencies += [cc.find_library('ntdll'), cc.find_library('ssp')]
endif
private_dependencies = [libuv, dependency('libutf8proc')] + system_dependencies
shared_dependencies = private_dependencies + jansson
program_dependencies = shared_dependencies
static_libuv = dependency('libuv-static', static: true, required: false)
if static and static_libuv.found()
  program_dependencies = [
    static_libuv,
    dependency('jansson', static: true),
    dependency('libutf8proc', static: true),
  ] + system_dependencies
endif

# As a subproject tenon gives its two dependencies, and installs nothing.
standalone = not meson.is_subproject()
pkgconfig = import('pkgconfig')

public_headers = include_directories('include')
private_headers = include_directories('src')

subdir('src')
subdir('tools')

tenon = executable('tenon', 'tools/main.c',
  c_args: program_flags,
  dependencies: [libtenon, program_toolsets],
  build_by_default: standalone,
  install: standalone,
)

if standalone
  install_data('completion/tenon.bash', rename: 'tenon',
    install_dir: get_option('datadir') / 'bash-completion' / 'completions')
  subdir('man')
  subdir('tests')
endif
