unit_tests += {
  'web-rules': executable('unit-web-rules', 'rules.c', dependencies: [unit_main, toolsets['web']]),
}
