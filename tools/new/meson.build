# Part of the program alone: an author's server has no use for it.
pkgconfig_folder = get_option('prefix') / get_option('libdir') / 'pkgconfig'
new_command = declare_dependency(
  link_with: static_library('tenon-new', 'new.c', 'project.c',
    c_args: '-DNEW_PKGCONFIG_FOLDER="@0@"'.format(pkgconfig_folder),
    dependencies: libtenon,
    build_by_default: false,
  ),
  include_directories: '.',
)
