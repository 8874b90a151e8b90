#include "export/lint.h"

#include "base/text.h"
#include "export/fields.h"
#include "export/limits.h"

/* The tightest limits among the common clients, which prefix a name with the server's. */
enum {
    MOST_TOOLS = 40,
    LONGEST_NAME = 40,
    LONGEST_KEY = 64,
    LONGEST_DESCRIPTION = 1024,
    LONGEST_INSTRUCTIONS = 2048,
};

/* Words that would fit any tool or parameter, and so tell a model nothing. */
static const char empty_words[] =
    " a action an and any arg args argument arguments bar baz data desc description do does "
    "execute fixme fn foo for func function get given handle handler handles helper in input "
    "inputs is it its misc my of on or param parameter parameters params perform performs "
    "process processes run some something stuff tbd that the thing things this tmp to todo tool "
    "use used useful util utility value various with xxx ";

struct subject {
    tenon_buffer *out;
    const char *name;
};

TENON_PRINTF(2, 3) static void report(const struct subject *subject, const char *format, ...) {
    tenon_buffer_printf(subject->out, "%s: ", subject->name);
    va_list values;
    va_start(values, format);
    tenon_buffer_vprintf(subject->out, format, values);
    va_end(values);
    tenon_buffer_putc(subject->out, '\n');
}

/* A word ends at anything but a letter, and before the capital in camelCase. */
static size_t word_size(const char *text) {
    size_t size = 0;
    while (tenon_ascii_is_letter(text[size]) &&
           !(size && text[size] < 'a' && text[size - 1] >= 'a'))
        size++;
    return size;
}

static bool is_empty_word(const char *word, size_t size) {
    char spaced[16] = " ";
    if (size + 3 > sizeof spaced)
        return false;
    for (size_t i = 0; i < size; i++)
        spaced[i + 1] = tenon_ascii_lower(word[i]);
    spaced[size + 1] = ' ';
    return strstr(empty_words, spaced);
}

/* Other scripts are not judged: each of their characters counts as a word. */
static size_t count_telling_words(const char *text) {
    size_t count = 0;
    while (*text) {
        size_t size = word_size(text);
        count += size ? !is_empty_word(text, size) : (unsigned char)*text >= 0xC0;
        text += size ? size : 1;
    }
    return count;
}

static bool is_plain_key(const char *key) {
    size_t size = 0;
    while (tenon_ascii_is_letter(key[size]) || key[size] == '_' ||
           (size && tenon_ascii_is_digit(key[size])))
        size++;
    return size && size <= LONGEST_KEY && !key[size];
}

static void lint_parameter(void *state, const char *key, const tenon_field *field) {
    const struct subject *subject = state;
    if (!count_telling_words(field->doc) && !strpbrk(field->doc, "0123456789"))
        report(subject,
               "the description of '%s' is vague; say what it holds, in which form or unit", key);
    if (string_count_characters(tenon_string_of(field->doc)) > LONGEST_DESCRIPTION)
        report(subject, "the description of '%s' is over %d characters", key, LONGEST_DESCRIPTION);
    if (field->presence != TENON_VARIANT && !is_plain_key(tenon_field_key(field)))
        report(subject,
               "Gemini refuses the parameter name '%s'; use up to %d letters, digits and "
               "underscores, with no digit first",
               key, LONGEST_KEY);

    const tenon_type *type = field->type;
    if ((type->kind == TENON_KIND_NULLABLE ? type->of : type)->kind == TENON_KIND_JSON)
        report(subject,
               "'%s' has no type, so some clients send it as a string; declare a struct, "
               "a map or a union",
               key);
}

static void lint_tool(tenon_buffer *out, const tenon_entry *entry) {
    const tenon_tool *tool = entry->tool;
    struct subject subject = {out, tenon_tool_key(tool)};
    if (!count_telling_words(subject.name))
        report(&subject, "the name is vague; say what it does to what, as in read_file");
    if (strlen(subject.name) > LONGEST_NAME)
        report(&subject, "the name is over %d characters, so some clients cut or hide it",
               LONGEST_NAME);
    if (count_telling_words(entry->description) < 2)
        report(&subject,
               "the description is vague; say what it does, what it returns and when to use it");
    if (string_count_characters(tenon_string_of(entry->description)) > LONGEST_DESCRIPTION)
        report(&subject, "the description is over %d characters, which some models refuse",
               LONGEST_DESCRIPTION);

    const char *faults[] = {tenon_name_fault(tool), tenon_gemini_name_fault(tool),
                            tenon_strict_fault(tool)};
    for (size_t i = 0; i < TENON_COUNT(faults); i++)
        if (faults[i])
            report(&subject, "%s", faults[i]);
    if (!tenon_visit_fields(tool->input, lint_parameter, &subject))
        out->failed = true;
}

void tenon_lint(tenon_buffer *out, const tenon_registry *registry, const char *instructions) {
    size_t count = tenon_registry_count(registry);
    for (size_t i = 0; i < count; i++)
        lint_tool(out, tenon_registry_entry(registry, i));

    const struct subject server = {out, "the server"};
    if (count > MOST_TOOLS)
        report(&server, "%zu tools are too many; some clients take only %d, over all servers",
               count, MOST_TOOLS);
    if (instructions && strlen(instructions) > LONGEST_INSTRUCTIONS)
        report(&server, "the instructions are over %d bytes, where some clients cut them",
               LONGEST_INSTRUCTIONS);
}
