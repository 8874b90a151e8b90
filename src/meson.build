subdir('folders')

library_sources = folder_sources + files(
  'base/arena.c',
  'base/buffer.c',
  'base/file.c',
  'base/library.c',
  'base/log.c',
  'base/log_file.c',
  'base/message.c',
  'base/number.c',
  'base/spawn.c',
  'base/system.c',
  'base/utf8.c',
  'json/edit.c',
  'json/load.c',
  'json/parse.c',
  'json/raw.c',
  'json/scan.c',
  'json/strings.c',
  'json/write.c',
  'schema/decode.c',
  'schema/describe.c',
  'schema/encode.c',
  'schema/problems.c',
  'schema/type.c',
  'tool/call.c',
  'tool/mount.c',
  'tool/registry.c',
  'tool/result.c',
  'tool/services.c',
  'tool/settings.c',
  'run/cache.c',
  'run/call_log.c',
  'run/execute.c',
  'run/invoke.c',
  'run/isolate.c',
  'run/isolated.c',
  'run/job.c',
  'run/live.c',
  'run/policy.c',
  'run/pool.c',
  'run/scheduler.c',
  'mcp/calls.c',
  'mcp/content.c',
  'mcp/dispatch.c',
  'mcp/lifecycle.c',
  'mcp/listing.c',
  'mcp/reply.c',
  'mcp/resume.c',
  'mcp/roots.c',
  'mcp/session.c',
  'mcp/subscriptions.c',
  'stdio/handover.c',
  'stdio/lines.c',
  'stdio/reload.c',
  'stdio/server.c',
  'stdio/signals.c',
  'stdio/streams.c',
  'stdio/trace.c',
  'export/export.c',
  'export/fields.c',
  'export/limits.c',
  'export/lint.c',
  'export/plain.c',
  'export/reference.c',
  'cli/call.c',
  'cli/complete.c',
  'cli/compose.c',
  'cli/help.c',
  'cli/list.c',
  'cli/lookup.c',
  'cli/main.c',
  'cli/options.c',
  'cli/own_path.c',
  'cli/pairs.c',
  'cli/progress.c',
  'cli/serve.c',
  'cli/service.c',
  'cli/setup/by_command.c',
  'cli/setup/by_editing.c',
  'cli/setup/clients.c',
  'cli/setup/config.c',
  'cli/setup/entry.c',
  'cli/setup/setup.c',
  'cli/toolset_command.c',
  'cli/value.c',
)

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
endif
