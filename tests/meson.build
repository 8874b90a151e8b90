# Every test speaks TAP, so that each case is counted. One folder of unit and of wire holds the
# tests of the core, and one those of each toolset.
check = dependency('check', required: get_option('tests'), allow_fallback: true,
  default_options: as_fallback)
pytest = find_program('pytest-3', 'pytest', required: get_option('tests'))
if not check.found() or not pytest.found()
  warning('There will be no tests without Check and pytest')
  subdir_done()
endif

add_test_setup('own', is_default: true, exclude_suites: 'check')

windows = host_machine.system() == 'windows'
drive = windows and meson.is_cross_build() ? 'Z:' : '' # of this system's root, under wine
test_environment = environment({
  'TENON': tenon.full_path(),
  'TENON_BUILD': meson.project_build_root(),
  'TENON_SYSTEM': host_machine.system(),
  'TENON_RUNNER': meson.get_external_property('runner', ''),
  'TENON_SANITIZE': get_option('b_sanitize'),
  'TENON_TOOLSETS': ','.join(toolsets.keys()),
  'TENON_SHARED': meson.project_source_root() / '..' / 'shared',
  'XDG_STATE_HOME': meson.project_build_root() / 'state',
  'PYTHONUTF8': '1',
  'PYTHONDONTWRITEBYTECODE': '1',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
})

unit_main = declare_dependency(
  link_with: static_library('unit-main', 'unit/main.c', dependencies: [check, libtenon]),
  include_directories: 'unit',
  # On Windows, Check's header has gcc judge formats by a printf from before C99.
  compile_args: cc.get_supported_arguments('-Wno-gnu-zero-variadic-macro-arguments',
    windows ? '-Wno-format' : []),
  dependencies: [check, libtenon, cc.find_library('m', required: false)],
)

unit_tests = {}    # name: executable
test_programs = [] # what the wire tests start, besides tenon
if windows
  helper = executable('helper', 'helper.c', link_args: '-municode',
    dependencies: system_dependencies)
  test_programs += helper
  test_environment.set('TZDIR', drive + meson.project_build_root() / 'zoneinfo')
endif
python_folders = ['interop']
parts = ['core', 'asking', 'resources', 'threads', 'cli', 'setup']
if windows
  parts += 'windows'
else
  # These drive the compilers of a POSIX system, or put a shim in front of its C library.
  python_folders += 'compile'
  parts += ['library', 'faults']
endif
foreach part : parts + toolsets.keys()
  foreach kind : ['unit', 'wire']
    if fs.exists(kind / part / 'meson.build')
      subdir(kind / part)
    endif
  endforeach
  python_folders += 'wire' / part
endforeach
if not windows
  subdir('bench')
  subdir('fuzz')
endif
if fs.exists('interop/meson.build')
  subdir('interop')
endif

foreach name, program : unit_tests
  # Those that fail or crash a change at every step are too slow for the quick form.
  is_slow = name.endswith('faults') or name.endswith('crashes')
  test(name, program, suite: is_slow ? ['unit', 'slow'] : 'unit',
    protocol: 'tap', env: test_environment, timeout: 900)
endforeach

foreach folder : python_folders
  if fs.is_dir(folder)
    test(fs.name(folder), pytest,
      args: ['--tap', '-p', 'no:terminal', meson.current_source_dir() / folder],
      suite: [folder.split('/')[0], fs.name(folder)],
      depends: [tenon, test_programs],
      protocol: 'tap',
      env: test_environment,
      timeout: 1800,
    )
  endif
endforeach
