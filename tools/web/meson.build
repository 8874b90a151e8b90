# These give only their headers here. Each is loaded by the call that needs it.
curl = dependency('libcurl', version: '>= 7.80', required: get_option('web'))
zlib = dependency('zlib', required: get_option('web'))
if not (curl.found() and zlib.found())
  subdir_done()
endif
web_needs = [
  libtenon,
  curl.partial_dependency(compile_args: true),
  zlib.partial_dependency(compile_args: true),
]
web_flags = []
foreach name, flag : {'libbrotlidec': '-DWITH_BROTLI', 'libzstd': '-DWITH_ZSTD'}
  coding = dependency(name, required: false)
  if coding.found()
    web_needs += coding.partial_dependency(compile_args: true)
    web_flags += flag
  endif
endforeach

foreach name : ['base64', 'charset', 'markdown', 'media']
  if name not in tool_libraries
    subdir_done()
  endif
  web_needs += tool_libraries[name]
endforeach

toolsets += {'web': declare_dependency(
  link_with: static_library('tenon-web',
    'address.c', 'body.c', 'decompress.c', 'exchange.c', 'fetch.c', 'hosts.c', 'libcurl.c',
    'request.c', 'response.c', 'route.c', 'url.c', 'web.c',
    c_args: web_flags,
    dependencies: web_needs,
  ),
  include_directories: ['.', tool_library_headers],
)}
