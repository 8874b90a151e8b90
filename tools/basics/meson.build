basics_sources = files(
  'basics.c',
  'decimal.c',
  'generate_uuid.c',
  'calculator/arithmetic.c',
  'calculator/calculator.c',
  'calculator/expression.c',
  'calculator/lookalike.c',
  'json_tool/json_path.c',
  'json_tool/json_text.c',
  'json_tool/json_tool.c',
  'time/calendar.c',
  'time/convert_time.c',
  'time/get_current_datetime.c',
  'time/moment.c',
  'time/old_names.c',
  'time/tz_string.c',
  'time/tzif.c',
  'time/zone.c',
  'time/zone_hint.c',
)

libm = cc.find_library('m', required: false)
# Only glibc keeps it apart from libc, where loading it is a part of the start.
loads_libm = static and cc.has_header_symbol('stdlib.h', '__GLIBC__')
toolset_libraries += [libm, libuv]
toolsets += {'basics': declare_dependency(
  link_with: static_library('tenon-basics', basics_sources,
    c_args: loads_libm ? [] : linked_flags,
    dependencies: [libtenon, libm, libuv.partial_dependency(compile_args: true)],
  ),
  include_directories: '.',
)}
