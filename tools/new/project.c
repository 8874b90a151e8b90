#include "project.h"

#include <tenon/tenon.h>

// clang-format off
static const char build_file[] =
"project('@NAME@', 'c',\n"
"  version: '0.1.0',\n"
"  default_options: ['c_std=gnu11', 'warning_level=3', 'buildtype=debugoptimized'],\n"
")\n"
"\n"
"# libtenon, with tenon's own toolsets. Only those that main.c names are linked.\n"
"tenon = dependency('tenon-toolsets',\n"
"  not_found_message: 'Install tenon, and set PKG_CONFIG_PATH to the folder of its tenon.pc')\n"
"\n"
"tools = files('tools.c')\n"
"\n"
"server = executable('@NAME@', 'main.c', tools,\n"
"  dependencies: tenon,\n"
"  install: true,\n"
"  # A client starts the server with few variables, so it must find libtenon by itself.\n"
"  install_rpath: tenon.get_variable('libdir', default_value: ''),\n"
")\n"
"\n"
"test('tools', executable('tools.test', 'test.c', tools, dependencies: tenon))\n"
"test('lint', server, args: ['list', '--lint'])\n";

static const char main_source[] =
"/* main.c - the @NAME@ server. tenon_main gives it serve, list, call and setup. */\n"
"#include <tenon/toolsets.h>\n"
"\n"
"#include \"tools.h\"\n"
"\n"
"int main(int argc, char **argv) {\n"
"    /* Each of tenon's own toolsets is one line. Take away the // to serve it. */\n"
"    const tenon_toolset toolsets[] = {\n"
"        own_toolset(),\n"
"        // files_toolset(),\n"
"        // store_toolset(),\n"
"        // basics_toolset(),\n"
"        // process_toolset(),\n"
"        // web_toolset(),\n"
"    };\n"
"    const tenon_program program = {\n"
"        .name = \"@NAME@\",\n"
"        .version = \"0.1.0\",\n"
"        .toolsets = {toolsets, TENON_COUNT(toolsets)},\n"
"    };\n"
"    return tenon_main(&program, argc, argv);\n"
"}\n";

static const char tools_header[] =
"/* tools.h - the tools of @NAME@. */\n"
"#ifndef TOOLS_H\n"
"#define TOOLS_H\n"
"\n"
"#include <tenon/tenon.h>\n"
"\n"
"tenon_toolset own_toolset(void);\n"
"\n"
"#endif\n";

static const char tools_source[] =
"/* tools.c - a tool is its arguments, a handler and a declaration. See tenon-tutorial(7). */\n"
"#include \"tools.h\"\n"
"\n"
"TENON_STRUCT(hello_args,\n"
"    required(name, cstring, \"The name of the person to greet\"),\n"
"    defaulted(greeting, cstring, \"Hello\", \"The word to greet them with\"));\n"
"\n"
"/* The arguments have been checked, and a handler frees nothing. */\n"
"static tenon_result say_hello(tenon_call *call, const struct hello_args *args) {\n"
"    if (!*args->name)\n"
"        return tenon_refuse(call, \"name is empty; give a name such as Ada.\");\n"
"    return tenon_text(call, \"%s, %s!\", args->greeting, args->name);\n"
"}\n"
"\n"
"TENON_TOOL(say_hello, (reads, takes(hello_args)),\n"
"    \"Greets a person by name, and returns a line such as 'Hello, Ada!'.\",\n"
"    .title = \"Say hello\");\n"
"\n"
"/* This defines own_toolset(). Add each new tool to its list. */\n"
"TENON_TOOLSET(own, (stateless), \"The tools of @NAME@\",\n"
"    tool(say_hello));\n";

static const char test_source[] =
"/* test.c - calls the tools as a client would, with no server. */\n"
"#include <stdio.h>\n"
"\n"
"#include \"tools.h\"\n"
"\n"
"static const struct {\n"
"    const char *tool, *arguments;\n"
"    tenon_outcome outcome;\n"
"    const char *text; /* part of the answer */\n"
"} cases[] = {\n"
"    {\"say_hello\", \"{\\\"name\\\": \\\"Ada\\\"}\", TENON_OK, \"Hello, Ada!\"},\n"
"    {\"say_hello\", \"{\\\"name\\\": \\\"\\\"}\", TENON_REFUSED, \"name is empty\"},\n"
"    {\"say_hello\", \"{}\", TENON_INVALID_ARGUMENTS, \"'name'\"},\n"
"};\n"
"\n"
"int main(void) {\n"
"    tenon_error error;\n"
"    tenon_registry *registry = tenon_registry_open(TENON_TOOLSETS(own_toolset()), NULL, &error);\n"
"    if (!registry) {\n"
"        puts(error.message);\n"
"        return 1;\n"
"    }\n"
"\n"
"    int status = 0;\n"
"    for (size_t i = 0; i < TENON_COUNT(cases); i++) {\n"
"        tenon_answer *answer = tenon_invoke(registry, cases[i].tool, cases[i].arguments);\n"
"        if (!answer || answer->result.outcome != cases[i].outcome ||\n"
"            !strstr(answer->text, cases[i].text)) {\n"
"            printf(\"%s %s gave: %s\\n\", cases[i].tool, cases[i].arguments,\n"
"                   answer ? answer->text : \"no memory\");\n"
"            status = 1;\n"
"        }\n"
"        tenon_answer_free(answer);\n"
"    }\n"
"    tenon_registry_free(registry);\n"
"    return status;\n"
"}\n";
// clang-format on

const struct new_file new_files[] = {
    {"meson.build", build_file}, {"main.c", main_source},
    {"tools.h", tools_header},   {"tools.c", tools_source},
    {"test.c", test_source},     {".gitignore", "/build/\n/subprojects/*/\n"},
};
const size_t new_file_count = TENON_COUNT(new_files);
