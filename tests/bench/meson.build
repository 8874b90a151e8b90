# bench-NAME comes from NAME.c: one for calls, one for commands, and one for each toolset that was built.
bench_dependencies = [dependency('jansson'), cc.find_library('m', required: false)]
bench_client = declare_dependency(
  link_with: static_library('bench-client',
    'client/child.c', 'client/entries.c', 'client/program.c', 'client/reply.c', 'client/server.c',
    'client/support.c', 'client/system.c', 'client/table.c',
    dependencies: bench_dependencies,
  ),
  dependencies: bench_dependencies,
)

executable('bench-calls', 'calls.c', dependencies: bench_client)
executable('bench-cli', 'cli.c', dependencies: bench_client)
test_programs += executable('soak', 'soak.c', dependencies: bench_client)
executable('idle-server', 'idle_server.c', dependencies: libtenon)

foreach name, toolset : toolsets
  if fs.exists(name + '.c')
    executable('bench-' + name, name + '.c',
      dependencies: [bench_client, toolset, libtenon, name == 'store' ? sqlite : []])
  endif
endforeach

if 'files' in toolsets and 'store' in toolsets and 'basics' in toolsets and 'process' in toolsets
  executable('bench-interfaces', 'interfaces.c', dependencies: [bench_client, built_toolsets, libtenon])
endif

if 'files' in toolsets
  executable('bench-documents', 'documents.c', dependencies: bench_client,
    c_args: '-DMAKE_DOCUMENTS="@0@"'.format(meson.current_source_dir() / 'make_documents.py'))
endif
