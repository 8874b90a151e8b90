project('tenon', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  # The code is C11, but Meson probes a fallback's headers under the parent's standard.
  default_options: ['c_std=gnu11', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
fs = import('fs')

add_project_arguments(
  '-D_GNU_SOURCE', '-D_DARWIN_C_SOURCE',
  '-Wshadow', '-Wvla', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-ffunction-sections', '-fdata-sections',
  language: 'c',
)
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,--gc-sections'), language: 'c')

# Loading shared libraries is most of a start, so programs take the small ones statically.
static = get_option('static_libraries')

as_fallback = ['default_library=static', 'warning_level=0', 'werror=false']
shared_dependencies = [
  dependency('libuv', version: '>= 1.44',
    default_options: as_fallback + ['build_tests=false', 'build_benchmarks=false']),
  dependency('jansson', version: '>= 2.14', default_options: as_fallback),
  dependency('libutf8proc'),
  dependency('threads'),
]
program_dependencies = shared_dependencies
static_libuv = dependency('libuv-static', static: true, required: false)
if static and static_libuv.found()
  program_dependencies = [
    static_libuv,
    dependency('jansson', static: true),
    dependency('libutf8proc', static: true),
    dependency('threads'),
  ]
endif

public_headers = include_directories('include')
private_headers = include_directories('src')

subdir('src')
subdir('tools')

tenon = executable('tenon', 'tools/main.c',
  c_args: program_flags,
  dependencies: [libtenon, program_toolsets],
  install: not meson.is_subproject(),
)

if not meson.is_subproject()
  subdir('tests')
endif
