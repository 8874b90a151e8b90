# libcurl and gumbo give only their headers here. Each is loaded by the call that needs it.
curl = dependency('libcurl', version: '>= 7.80', required: get_option('web'))
gumbo = dependency('gumbo', required: get_option('web'))
if not (curl.found() and gumbo.found())
  subdir_done()
endif

# gumbo's releases differ in their layout, so the one to load is the one that the header is from.
gumbo_folder = gumbo.get_variable('libdir')
if host_machine.system() == 'darwin'
  # A bare name would be looked for in the current folder, where a tool may have written.
  curl_name = curl.get_variable('libdir', default_value: '/usr/lib') / 'libcurl.4.dylib'
  gumbo_name = gumbo_folder / run_command('readlink', gumbo_folder / 'libgumbo.dylib',
    check: true).stdout().strip()
else
  curl_name = 'libcurl.so.4'
  gumbo_file = run_command('readlink', gumbo_folder / 'libgumbo.so', check: true).stdout().strip()
  gumbo_name = 'libgumbo.so.' + fs.name(gumbo_file).split('.')[2]
endif

toolsets += {'web': declare_dependency(
  link_with: static_library('tenon-web',
    'address.c', 'body.c', 'charset.c', 'exchange.c', 'fetch.c', 'formula.c', 'hosts.c', 'html.c',
    'libcurl.c', 'markdown.c', 'parse.c', 'prose.c', 'request.c', 'response.c', 'table.c', 'url.c',
    'web.c',
    c_args: ['-DWEB_LIBCURL="@0@"'.format(curl_name), '-DWEB_GUMBO="@0@"'.format(gumbo_name)],
    dependencies: [
      libtenon,
      curl.partial_dependency(compile_args: true),
      gumbo.partial_dependency(compile_args: true),
    ],
  ),
  include_directories: '.',
)}
