/* options.h - the command line, read by the same descriptors and decoder as a tool's arguments. */
#ifndef TENON_CLI_OPTIONS_H
#define TENON_CLI_OPTIONS_H

#include "tool/settings.h"

enum { TENON_EXIT_USAGE = 2 };

TENON_TYPE(tenon_words, array(cstring));

TENON_STRUCT(tenon_options,
    defaulted(tools, type(tenon_words), empty, "The toolsets to serve", .placeholder = "A,B"),
    defaulted(root, type(tenon_words), empty, "An allowed folder, the same as a DIR",
        .placeholder = "DIR"),
    defaulted(read_root, type(tenon_words), empty, "A folder that is allowed for reading only",
        .placeholder = "DIR"),
    defaulted(hide, type(tenon_words), empty, "Keep matching entries out of the allowed folders",
        .placeholder = "GLOB"),
    defaulted(expose, type(tenon_words), empty,
        "Lift the protection of matching secrets, and of what other programs run",
        .placeholder = "GLOB"),
    defaulted(read_only, boolean, false, "Leave out every tool that writes"),
    defaulted(allow, type(tenon_words), empty, "Keep only the tools whose names match",
        .placeholder = "GLOB"),
    defaulted(deny, type(tenon_words), empty, "Leave out the tools whose names match",
        .placeholder = "GLOB"),
    defaulted(timeout, number_in(0.001, 1e9), TENON_DEFAULT_TIMEOUT, "The deadline of a call",
        .placeholder = "SECONDS"),
    defaulted(max_result, integer_in(1, INT64_MAX), TENON_DEFAULT_MAX_RESULT,
        "The size that open-ended answers keep within", .placeholder = "BYTES"),
    defaulted(ignore_key, type(tenon_words), empty,
        "An argument that the client adds, for tools to ignore", .placeholder = "NAME"),
    optional(page_size, integer_in(1, INT64_MAX), "Tools on a page of tools/list",
        .placeholder = "N"),
    optional(log, cstring, "Write one JSON line for each call; - is stderr", .placeholder = "FILE"),
    optional(trace, cstring, "Record all that the client and the server send, in a private file",
        .placeholder = "FILE"),
    defaulted(watch, boolean, false, "Become the new program when the executable is replaced"),
    defaulted(help, boolean, false, "Show this help"),
    defaulted(version, boolean, false, "Show the version"));

/* One option as given, or with no field a plain word. */
typedef struct tenon_argument {
    const tenon_field *field;
    const char *text;
} tenon_argument;

/* Whether it is the option whose field has that name. */
static inline bool tenon_argument_is(const tenon_argument *argument, const char *name) {
    return argument->field && strcmp(argument->field->name, name) == 0;
}

typedef struct tenon_command_line tenon_command_line;

/* A command of tenon_main itself. It returns the exit status. */
typedef struct tenon_command {
    const char *name, *words, *doc;      /* `words` is what follows the name, for --help */
    const tenon_type *options;           /* those that only it takes, or NULL */
    const char *(*choice)(size_t index); /* what its first word can be, until NULL; or NULL */
    bool names_tool; /* its first word is a tool, whose toolset it brings; no word is a DIR */
    bool by_hand; /* the current folder is the default, and results can be as large as a message */
    int (*run)(const tenon_program *program, const tenon_command_line *line);
} tenon_command;

/* The first is the one that runs when none is named. */
typedef struct tenon_commands {
    const tenon_command *const *items;
    size_t count;
} tenon_commands;

struct tenon_command_line {
    tenon_settings *settings; /* its arena holds all the rest */
    tenon_toolsets toolsets;
    const struct tenon_options *options;
    const void **toolset_options; /* for each toolset; NULL if it lacks one that it requires */
    tenon_argument *arguments;    /* in order */
    size_t argument_count;
    bool wants_help;
    const char *log, *trace; /* absolute, "-", or NULL */

    tenon_commands commands;
    const tenon_command *command; /* NULL if there are none */
    const void *command_options;
    size_t first_word; /* 1 if the first plain word named the command, else 0 */
};

/* Free `line->settings` afterwards, whether or not this succeeds. */
bool tenon_command_line_read(tenon_command_line *line, tenon_toolsets toolsets,
                             tenon_commands commands, int argc, char **argv, tenon_error *error);

/* The same for options alone, with no command. `words` ends in NULL, or is NULL. */
bool tenon_command_line_read_words(tenon_command_line *line, tenon_toolsets toolsets,
                                   const char *const *words, tenon_error *error);

/* Gives the settings the program's name, and its own defaults for what the line leaves open. */
void tenon_command_line_adopt(const tenon_command_line *line, const tenon_program *program);

/* The program, with a name and a version where it has none. */
static inline tenon_program tenon_program_named(tenon_program program) {
    program.name = program.name ? program.name : "tenon";
    program.version = program.version ? program.version : "0";
    return program;
}

/* The plain word at `index`, or NULL. */
const char *tenon_command_line_word(const tenon_command_line *line, size_t index);

/* The tool that the command is about, or NULL. */
static inline const char *tenon_command_line_tool(const tenon_command_line *line) {
    return line->command && line->command->names_tool
               ? tenon_command_line_word(line, line->first_word)
               : NULL;
}

/* Options belong to the core, to each toolset and to each command, in that order. */
size_t tenon_option_owner_count(const tenon_command_line *line);
const tenon_type *tenon_options_of(const tenon_command_line *line, size_t owner);

/* The descriptor of struct tenon_options. */
const tenon_type *tenon_core_options(void);

/* Appends an option's name, without its dashes. */
void tenon_write_option_name(tenon_buffer *out, const tenon_field *field);

/* The type of one value of a field: for an array, which can be repeated, that of an item. */
static inline const tenon_type *tenon_option_type(const tenon_field *field) {
    return field->type->kind == TENON_KIND_ARRAY ? field->type->of : field->type;
}

#endif
