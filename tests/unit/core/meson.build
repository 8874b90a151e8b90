foreach name : ['json', 'text', 'declare', 'types', 'builder', 'registry', 'roles', 'children']
  unit_tests += {name: executable(name, name + '.c', dependencies: unit_main)}
endforeach
unit_tests += {'sessions': executable('sessions', 'sessions.c',
  include_directories: private_headers, dependencies: unit_main)}
unit_tests += {'traits': executable('traits', 'traits.c', 'extern_tools.c',
  dependencies: unit_main)}
foreach name : ['embed', 'later'] + (windows ? [] : ['embed_posix'])
  unit_tests += {name: executable(name, name + '.c', 'host.c', dependencies: unit_main)}
endforeach
