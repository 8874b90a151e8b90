# libcurl gives only its headers here, and is loaded by the call that needs it.
curl = dependency('libcurl', version: '>= 7.80', required: get_option('web'))
if not (curl.found() and 'markdown' in tool_libraries)
  subdir_done()
endif

toolsets += {'web': declare_dependency(
  link_with: static_library('tenon-web',
    'address.c', 'body.c', 'exchange.c', 'fetch.c', 'hosts.c', 'libcurl.c', 'request.c',
    'response.c', 'url.c', 'web.c',
    dependencies: [
      libtenon,
      curl.partial_dependency(compile_args: true),
      tool_libraries['charset'],
      tool_libraries['markdown'],
    ],
  ),
  include_directories: ['.', tool_library_headers],
)}
