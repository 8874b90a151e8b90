foreach name : ['checkpoints', 'faults']
  unit_tests += {'store-' + name: executable('store-' + name, name + '.c', '../files/scratch.c',
    dependencies: [unit_main, toolsets['store'], sqlite],
  )}
endforeach
