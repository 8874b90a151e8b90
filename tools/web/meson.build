curl = dependency('libcurl', version: '>= 7.80', required: get_option('web'))
zlib = dependency('zlib', required: get_option('web'))
if not (curl.found() and zlib.found())
  subdir_done()
endif
web_libraries = [curl, zlib]
web_flags = 'curl' in linked_libraries ? linked_flags : []
foreach name, flag : {'libbrotlidec': '-DWITH_BROTLI', 'libzstd': '-DWITH_ZSTD'}
  coding = dependency(name, required: false)
  if coding.found()
    web_libraries += coding
    web_flags += flag
  endif
endforeach

web_needs = [libtenon]
foreach library : web_libraries
  web_needs += 'curl' in linked_libraries ? library : library.partial_dependency(compile_args: true)
endforeach
foreach name : ['charset', 'document', 'markdown', 'media']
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
