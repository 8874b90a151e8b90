man_pages = []
lowdown = find_program('lowdown', required: get_option('man'))
if not lowdown.found()
  subdir_done()
endif

# Every NAME.SECTION.md is a page. A new one is found at the next meson setup --reconfigure.
foreach source : run_command('ls', meson.current_source_dir(), check: true).stdout().split()
  if source.endswith('.md')
    page = fs.stem(source)
    man_pages += custom_target(
      input: source,
      output: page,
      command: [lowdown, '-s', '-Tman', '--out-no-smarty', '-M', 'date=',
        '-M', 'source=tenon ' + meson.project_version(), '-o', '@OUTPUT@', '@INPUT@'],
      install: true,
      install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
      install_tag: 'man',
    )
  endif
endforeach
