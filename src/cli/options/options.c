#include "cli/options/options.h"

#include <stdlib.h>

#include "cli/options/nearest.h"
#include "cli/options/toolsets.h"
#include "folders/folders.h"
#include "schema/decode.h"
#include "schema/type.h"

/* Every option of the program. */
struct table {
    struct row {
        const char *name;
        const tenon_field *field;
    } * rows;
    size_t count;
};

const tenon_type *tenon_core_options(void) {
    return &tenon__struct_tenon_options;
}

void tenon_write_option_name(tenon_buffer *out, const tenon_field *field) {
    for (const char *at = tenon_field_key(field); *at; at++)
        tenon_buffer_putc(out, *at == '_' ? '-' : *at);
}

size_t tenon_option_owner_count(const tenon_command_line *line) {
    return 1 + line->toolsets.count + line->commands.count;
}

const tenon_type *tenon_options_of(const tenon_command_line *line, size_t owner) {
    size_t toolsets = line->toolsets.count;
    const tenon_type *type = !owner ? tenon_core_options()
                             : owner <= toolsets
                                 ? line->toolsets.items[owner - 1].options
                                 : line->commands.items[owner - 1 - toolsets]->options;
    return type ? type : &tenon_no_fields;
}

static const tenon_field *find_option(const struct table *table, tenon_string name) {
    for (size_t i = 0; i < table->count; i++)
        if (tenon_string_is(name, table->rows[i].name))
            return table->rows[i].field;
    return NULL;
}

static bool add_option(struct table *table, const tenon_field *field, tenon_arena *arena,
                       tenon_error *error) {
    tenon_buffer *spelling = tenon_arena_buffer(arena);
    tenon_write_option_name(spelling, field);
    const char *name = tenon_buffer_string(spelling).data;
    if (spelling->failed)
        return tenon_error_set(error, "out of memory");
    if (find_option(table, tenon_string_of(name)))
        return tenon_error_set(error, "the option --%s is declared twice", name);
    table->rows[table->count++] = (struct row){name, field};
    return true;
}

static bool build_table(struct table *table, const tenon_command_line *line, tenon_error *error) {
    tenon_arena *arena = &line->settings->arena;
    size_t total = 0;
    for (size_t owner = 0; owner < tenon_option_owner_count(line); owner++)
        total += tenon_options_of(line, owner)->count;
    table->rows = tenon_arena_alloc(arena, total, sizeof *table->rows);
    if (!table->rows)
        return tenon_error_set(error, "out of memory");

    for (size_t owner = 0; owner < tenon_option_owner_count(line); owner++) {
        const tenon_type *type = tenon_options_of(line, owner);
        if (!tenon_type_check(type, "the options", error))
            return false;
        for (size_t i = 0; i < type->count; i++)
            if (!add_option(table, &type->fields[i], arena, error))
                return false;
    }
    return true;
}

/* Whether a tool that the line has named so far takes `key`. */
static bool is_parameter(const tenon_command_line *line, const char *key) {
    const char *name = tenon_command_line_word(line, 1);
    const tenon_toolset *toolset = name ? tenon_toolset_declaring(line->toolsets, name) : NULL;
    const tenon_type *input = toolset ? tenon_declared_tool(toolset, name)->input : NULL;
    for (size_t i = 0; input && i < input->count; i++)
        if (strcmp(tenon_field_key(&input->fields[i]), key) == 0)
            return true;
    return false;
}

static bool refuse_option(const tenon_command_line *line, const struct table *table,
                          tenon_string unknown, tenon_error *error) {
    char name[64] = {0};
    memcpy(name, unknown.data, unknown.size < sizeof name ? unknown.size : sizeof name - 1);
    if (is_parameter(line, name))
        return tenon_error_set(error, "%s is a parameter of the tool; write %s=VALUE", name, name);
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < table->count; i++)
        nearest_consider(&nearest, table->rows[i].name);
    return tenon_error_set(error, "unknown option --%s; the nearest is --%s", name, nearest.name);
}

static void note_argument(tenon_command_line *line, const tenon_field *field, const char *text) {
    const char *copy = tenon_arena_copy(&line->settings->arena, tenon_string_of(text)).data;
    line->arguments[line->argument_count++] = (tenon_argument){field, copy};
}

/* The option that can be repeated, of which `name` is the plural. */
static const tenon_field *find_singular(const struct table *table, tenon_string name) {
    bool is_plural = name.size && name.data[name.size - 1] == 's';
    const tenon_field *field =
        is_plural ? find_option(table, (tenon_string){name.data, name.size - 1}) : NULL;
    return field && field->type->kind == TENON_KIND_ARRAY ? field : NULL;
}

/* A list is as a person fills in a form: it has commas, perhaps spaces too, and may be blank. */
static void note_list(tenon_command_line *line, const tenon_field *field, const char *list) {
    while (*(list += strspn(list, ", "))) {
        tenon_string item = {list, strcspn(list, ",")};
        list += item.size;
        while (item.data[item.size - 1] == ' ')
            item.size--;
        note_argument(line, field, tenon_arena_copy(&line->settings->arena, item).data);
    }
}

/* Reads --name, --name=VALUE or --name VALUE, and moves `at` to the last word that it took. */
static bool read_option(tenon_command_line *line, const struct table *table, int argc, char **argv,
                        int *at, tenon_error *error) {
    tenon_string name = {argv[*at] + 2, strcspn(argv[*at] + 2, "=")};
    const tenon_field *field = find_option(table, name);
    bool is_list = !field;
    if (is_list && !(field = find_singular(table, name)))
        return refuse_option(line, table, name, error);
    bool is_flag = field->type->kind == TENON_KIND_BOOLEAN;
    const char *value = name.data[name.size] ? name.data + name.size + 1 : NULL;
    if (!is_flag && !value && *at + 1 < argc)
        value = argv[++*at];
    if (is_flag && value && strcmp(value, "false") == 0)
        return true;
    if (is_flag ? value && strcmp(value, "true") != 0 : !value)
        return tenon_error_set(error, "--%.*s %s", (int)name.size, name.data,
                               is_flag ? "takes no value but true or false" : "needs a value");
    if (is_list)
        note_list(line, field, value);
    else
        note_argument(line, field, is_flag ? "true" : value);
    return true;
}

static bool read_arguments(tenon_command_line *line, const struct table *table, int argc,
                           char **argv, tenon_error *error) {
    bool options_ended = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (options_ended || word[0] != '-' || !word[1])
            note_argument(line, NULL, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (strcmp(word, "-h") == 0)
            line->wants_help = true;
        else if (word[1] != '-')
            return tenon_error_set(error, "unknown option %.64s; options start with two dashes",
                                   word);
        else if (!read_option(line, table, argc, argv, &at, error))
            return false;
    }
    return true;
}

static bool check_value(tenon_arena *arena, const tenon_argument *argument, json_t *value,
                        tenon_error *error) {
    const tenon_type *type = tenon_option_type(argument->field);
    tenon_decoder decoder = {.problems = {.arena = arena, .only_count = true}};
    tenon_decode(&decoder, type, value);
    if (!decoder.problems.count || tenon_arena_failed(arena))
        return true;

    type = tenon_type_refusing(type, strtod(argument->text, NULL));
    tenon_buffer *text = tenon_arena_buffer(arena);
    tenon_write_option_name(text, argument->field);
    if (type->bounded) {
        tenon_buffer_puts(text, " takes ");
        tenon_buffer_puts(text, type->kind == TENON_KIND_INTEGER ? "an " : "a ");
        tenon_type_write_name(text, type);
        tenon_buffer_puts(text, ", which");
    }
    tenon_buffer_puts(text, " must ");
    tenon_type_write_range(text, type);
    return tenon_error_set(error, "--%s, not '%s'", tenon_buffer_string(text).data, argument->text);
}

/* Every value is given as a string, which the decoder reads as whatever type is declared. People
 * type .5, which JSON does not allow. */
static json_t *value_create(const tenon_argument *argument) {
    bool is_number = tenon_option_type(argument->field)->kind == TENON_KIND_NUMBER;
    const char *text = argument->text;
    return is_number && text[0] == '.' && !text[1 + strspn(text + 1, "0123456789")]
               ? json_sprintf("0%s", text)
               : json_string_nocheck(text);
}

static bool gather_field(const tenon_command_line *line, const tenon_field *field, json_t *object,
                         tenon_error *error) {
    tenon_arena *arena = &line->settings->arena;
    const char *key = tenon_field_key(field);
    for (size_t i = 0; i < line->argument_count; i++) {
        const tenon_argument *argument = &line->arguments[i];
        if (argument->field != field)
            continue;
        json_t *value = tenon_arena_json_take(arena, value_create(argument));
        if (value && !check_value(arena, argument, value, error))
            return false;
        if (field->type->kind != TENON_KIND_ARRAY) {
            arena->failed |= json_object_set(object, key, value) < 0;
            continue;
        }
        if (!json_object_get(object, key))
            json_object_set_new(object, key, json_array());
        arena->failed |= json_array_append(json_object_get(object, key), value) < 0;
    }
    return true;
}

static bool decode_options(const tenon_command_line *line, const tenon_type *type,
                           const void **decoded, tenon_error *error) {
    tenon_arena *arena = &line->settings->arena;
    json_t *object = tenon_arena_json_take(arena, json_object());
    bool complete = true;
    for (size_t i = 0; object && i < type->count; i++) {
        const tenon_field *field = &type->fields[i];
        if (!gather_field(line, field, object, error))
            return false;
        if (field->presence == TENON_REQUIRED && !json_object_get(object, tenon_field_key(field)))
            complete = false;
    }
    tenon_decoder decoder = {.problems.arena = arena};
    *decoded = complete ? tenon_decode(&decoder, type, object) : NULL;
    if (tenon_arena_failed(arena))
        return tenon_error_set(error, "out of memory");
    return !decoder.problems.count ||
           tenon_error_set(error, "%s", tenon_buffer_string(decoder.problems.text).data);
}

static bool choose_command(tenon_command_line *line, const void **options, tenon_error *error) {
    const char *word = tenon_command_line_word(line, 0);
    for (size_t i = 0; i < line->commands.count; i++) {
        bool named = word && strcmp(word, line->commands.items[i]->name) == 0;
        if (named || i == 0) {
            line->command = line->commands.items[i];
            line->command_options = options[i];
            line->first_word = named;
        }
    }
    for (size_t i = 0; i < line->commands.count; i++) {
        const tenon_command *other = line->commands.items[i];
        for (size_t at = 0; other != line->command && at < line->argument_count; at++) {
            if (!tenon_type_declares(other->options, line->arguments[at].field))
                continue;
            tenon_buffer *name = tenon_arena_buffer(&line->settings->arena);
            tenon_write_option_name(name, line->arguments[at].field);
            return tenon_error_set(error, "--%s goes only with the command %s",
                                   tenon_buffer_string(name).data, other->name);
        }
    }
    return true;
}

static bool is_given(const tenon_command_line *line, const char *name) {
    for (size_t i = 0; i < line->argument_count; i++)
        if (tenon_argument_is(&line->arguments[i], name))
            return true;
    return false;
}

/* No shell reads a client's entry, so a ~ comes as it was typed. */
static bool locate_log(const char **log, const char *named, tenon_arena *arena,
                       tenon_error *error) {
    char path[TENON_PATH_MAX];
    *log = named;
    if (!named || strcmp(named, "-") == 0)
        return true;
    if (!tenon_folders_absolute(path, named, error))
        return false;
    *log = tenon_arena_copy(arena, tenon_string_of(path)).data;
    return **log || tenon_error_set(error, "out of memory");
}

bool tenon_command_line_read(tenon_command_line *line, tenon_toolsets toolsets,
                             tenon_commands commands, int argc, char **argv, tenon_error *error) {
    *line = (tenon_command_line){
        .settings = tenon_settings_create(), .toolsets = toolsets, .commands = commands};
    tenon_settings *settings = line->settings;
    if (!settings)
        return tenon_error_set(error, "out of memory");
    size_t most = (size_t)argc;
    for (int i = 0; i < argc; i++)
        for (const char *at = argv[i]; *at; at++)
            most += *at == ',';
    line->arguments = tenon_arena_alloc(&settings->arena, most, sizeof *line->arguments);
    const void **decoded =
        tenon_arena_alloc(&settings->arena, tenon_option_owner_count(line), sizeof *decoded);
    if (!line->arguments || !decoded)
        return tenon_error_set(error, "out of memory");

    struct table table = {0};
    if (!build_table(&table, line, error) || !read_arguments(line, &table, argc, argv, error))
        return false;
    for (size_t owner = 0; owner < tenon_option_owner_count(line); owner++)
        if (!decode_options(line, tenon_options_of(line, owner), &decoded[owner], error))
            return false;

    const struct tenon_options *options = line->options = decoded[0];
    line->toolset_options = decoded + 1;
    line->wants_help |= options->help;
    settings->timeout = options->timeout;
    settings->max_result = (size_t)options->max_result;
    settings->read_only = options->read_only;
    settings->ignored_keys = options->ignore_key.items;
    settings->ignored_key_count = options->ignore_key.count;
    if (!locate_log(&line->log, options->log, &settings->arena, error) ||
        !locate_log(&line->trace, options->trace, &settings->arena, error) ||
        !choose_command(line, decoded + 1 + toolsets.count, error))
        return false;
    if (line->command && line->command->by_hand && !is_given(line, "max_result"))
        settings->max_result = TENON_JSON_MAX_BYTES;
    return true;
}

bool tenon_command_line_read_words(tenon_command_line *line, tenon_toolsets toolsets,
                                   const char *const *words, tenon_error *error) {
    tenon_buffer argv = {0};
    const char *word = "tenon";
    for (size_t i = 0; word; word = words ? words[i++] : NULL)
        tenon_buffer_append(&argv, &word, sizeof word);
    *line = (tenon_command_line){0};
    bool read = argv.failed ? tenon_error_set(error, "out of memory")
                            : tenon_command_line_read(line, toolsets, (tenon_commands){0},
                                                      (int)(argv.size / sizeof word),
                                                      (void *)argv.data, error);
    tenon_buffer_free(&argv);
    return read;
}

void tenon_command_line_adopt(const tenon_command_line *line, const tenon_program *program) {
    tenon_settings *settings = line->settings;
    settings->program = program->name;
    if (program->timeout > 0 && !is_given(line, "timeout"))
        settings->timeout = program->timeout;
    if (program->worker_stack)
        settings->worker_stack = program->worker_stack;
}

const char *tenon_command_line_word(const tenon_command_line *line, size_t index) {
    for (size_t i = 0; i < line->argument_count; i++)
        if (!line->arguments[i].field && index-- == 0)
            return line->arguments[i].text;
    return NULL;
}
