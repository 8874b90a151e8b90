project('oven', 'c', default_options: ['c_std=c11', 'warning_level=3'])

executable('oven', 'oven.c', dependencies: dependency('tenon'))
