# NAME.c is a target, and cases/NAME holds its seeds and the inputs that once broke it. Where the
# whole build is instrumented for libFuzzer, that drives them; elsewhere they replay their cases.
fuzz_targets = { # name: the toolset that it needs
  'scan': '', 'write': '', 'json_edit': '', 'dispatch': '', 'decode': '', 'glob': '',
  'ignore': 'files', 'edit': 'files', 'revision': 'store', 'calculator': 'basics',
  'json_path': 'basics', 'markdown': 'web', 'office': 'files', 'pdf_page': 'files',
}

fuzzing = '-fsanitize=fuzzer-no-link' in get_option('c_args')
fuzz_main = declare_dependency(
  link_whole: static_library('fuzz-main', 'fuzz.c', 'plain_glob.c', fuzzing ? [] : 'replay.c',
    include_directories: private_headers, dependencies: libtenon),
  link_args: fuzzing ? '-fsanitize=fuzzer' : [],
  include_directories: private_headers,
  dependencies: [libtenon, cc.find_library('m', required: false)],
)

fuzz_programs = []
foreach name, toolset : fuzz_targets
  if toolset == '' or toolset in toolsets
    program = executable('fuzz-' + name, name + '.c',
      include_directories: tool_library_headers,
      dependencies: [fuzz_main, toolsets.get(toolset, []), name == 'office' ? document_components : []])
    fuzz_programs += program
    test('fuzz-' + name, program, args: meson.current_source_dir() / 'cases' / name,
      suite: 'fuzz', protocol: 'tap', env: test_environment, timeout: 300)
  endif
endforeach
alias_target('fuzz', fuzz_programs)
