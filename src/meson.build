library_sources = []
foreach folder : [
  'os', 'base', 'json', 'schema', 'folders', 'tool', 'run', 'mcp', 'stdio', 'export', 'cli',
  'embed',
]
  subdir(folder)
endforeach

library_headers = []
foreach shared : shared_dependencies
  library_headers += shared.partial_dependency(compile_args: true, includes: true)
endforeach

# Compiled once; each user of the archive brings the libraries in the form that it wants.
static_libtenon = static_library('tenon', library_sources,
  include_directories: [public_headers, private_headers],
  dependencies: library_headers,
  # Or gcc would not inline a public function, in case another library replaces it.
  c_args: cc.get_supported_arguments('-fno-semantic-interposition'),
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: standalone,
)

libtenon = declare_dependency(
  link_with: static_libtenon,
  include_directories: public_headers,
  dependencies: program_dependencies,
)
meson.override_dependency('tenon', libtenon)

if standalone
  # Until 1.0 any minor release may change the descriptors that authors' programs hold.
  version = meson.project_version().split('.')
  shared_libtenon = shared_library('tenon',
    link_whole: static_libtenon,
    dependencies: shared_dependencies,
    version: meson.project_version(),
    soversion: version[0] == '0' ? '0.' + version[1] : version[0],
    install: true,
  )
  install_subdir('../include/tenon', install_dir: get_option('includedir'), install_tag: 'devel')
  pkgconfig.generate(shared_libtenon,
    description: 'Build an MCP server from tools that are declared once',
    libraries: jansson,
    libraries_private: private_dependencies,
  )
  foreach name : ['tenon-config.cmake', 'tenon-config-version.cmake']
    configure_file(input: name + '.in', output: name, format: 'cmake@',
      configuration: {
        'version': meson.project_version(),
        'libdir': get_option('prefix') / get_option('libdir'),
        'includedir': get_option('prefix') / get_option('includedir'),
      },
      install_dir: get_option('libdir') / 'cmake' / 'tenon',
      install_tag: 'devel',
    )
  endforeach
endif
