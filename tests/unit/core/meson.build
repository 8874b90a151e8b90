foreach name : ['json', 'text', 'declare', 'registry']
  unit_tests += {name: executable(name, name + '.c', dependencies: unit_main)}
endforeach
