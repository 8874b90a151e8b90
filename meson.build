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
libuv = dependency('libuv', version: '>= 1.44',
  default_options: as_fallback + ['build_tests=false', 'build_benchmarks=false'])
jansson = dependency('jansson', version: '>= 2.14', default_options: as_fallback)
# Parts of libc that some systems keep outside it.
system_dependencies = [dependency('threads'), dependency('dl'), dependency('iconv')]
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

start_flags = cc.get_supported_link_arguments('-Wl,-z,pack-relative-relocs')
if static and cc.get_linker_id() == 'ld.bfd'
  start_flags += '-Wl,-T,' + meson.current_source_dir() / 'tools/start.ld'
endif

tenon = executable('tenon', 'tools/main.c',
  link_args: start_flags,
  link_depends: 'tools/start.ld',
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
