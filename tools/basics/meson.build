libm = cc.find_library('m', required: false)
toolset_libraries += libm
toolsets += {'basics': declare_dependency(
  link_with: static_library('tenon-basics',
    'basics.c', 'arithmetic.c', 'decimal.c', 'expression.c', 'json_path.c', 'json_text.c',
    'wall_clock.c', 'zone.c', 'zone_hint.c',
    dependencies: [libtenon, libm],
  ),
  include_directories: '.',
)}
