# The agent is the program that its page of the manual shows.
agent_source = custom_target(
  input: meson.project_source_root() / 'man/tenon-agents.7.md',
  output: 'agent.c',
  command: [find_program('sed'), '-e', '1,/^```c$/d', '-e', '/^```$/,$d', '@INPUT@'],
  capture: true,
)
test_programs += [
  executable('agent', agent_source, dependencies: libtenon),
  executable('nested-server', 'nested_server.c', dependencies: libtenon),
  executable('odd-server', 'odd_server.c', dependencies: libtenon),
]
