/* numbering.c - see ECMA-376 part 1, 17.9. A paragraph names a list (num), and that names a
 * definition (abstractNum). Lists with one definition share their counts.
 */
#include "numbering.h"

enum { LEVELS = 9, MAX_ANCESTORS = 16, MAX_COUNT = 1000000 };

void document_numbering_open(struct numbering *numbering, const struct part *document) {
    struct package *package = document->package;
    const xml_node *styles =
        document_follow(document, document_relationship(document, "styles")).root;
    const xml_node *root =
        document_follow(document, document_relationship(document, "numbering")).root;
    *numbering = (struct numbering){
        .package = package,
        .styles = document_index(package, styles, "style", "styleId"),
        .lists = document_index(package, root, "num", "numId"),
        .definitions = document_index(package, root, "abstractNum", "abstractNumId"),
        .counts = json_object(),
        .begun = json_object(),
    };
}

void document_numbering_close(struct numbering *numbering) {
    json_decref(numbering->counts);
    json_decref(numbering->begun);
}

/* Each is from the paragraph itself, or from the nearest of its styles that has it. */
struct settings {
    const char *outline, *list, *level;
    int named_heading;
};

static void inherit(struct settings *settings, const xml_node *properties) {
    const xml_node *listing = xml_child(properties, "numPr");
    if (!*settings->outline)
        settings->outline = xml_value(properties, "outlineLvl");
    if (!*settings->list)
        settings->list = xml_value(listing, "numId");
    if (!*settings->level)
        settings->level = xml_value(listing, "ilvl");
}

/* The names of the built-in styles are English in every language. */
static int heading_named(const char *name) {
    if (!tenon_ascii_compare(name, "title", SIZE_MAX))
        return 1;
    return tenon_ascii_compare(name, "heading", 7) ? 0 : xml_integer(name + 7, 0, LEVELS, 0);
}

static struct settings settings_of(const struct numbering *numbering, const xml_node *properties) {
    struct settings settings = {"", "", "", 0};
    inherit(&settings, properties);
    const char *id = xml_value(properties, "pStyle");
    for (int i = 0; *id && i < MAX_ANCESTORS; i++) {
        const xml_node *style = document_look_up(numbering->styles, id);
        if (!settings.named_heading)
            settings.named_heading = heading_named(style ? xml_value(style, "name") : id);
        inherit(&settings, xml_child(style, "pPr"));
        id = xml_value(style, "basedOn");
    }
    return settings;
}

static const xml_node *child_for_level(const xml_node *parent, const char *name, int level) {
    XML_EACH(child, parent)
        if (xml_is(child, name) && xml_integer(xml_attribute(child, "ilvl"), 0, LEVELS, 0) == level)
            return child;
    return NULL;
}

struct list {
    const xml_node *own, *definition;
    json_t *counts; /* -1 for a level that is yet to start */
};

static const xml_node *definition_of(const struct numbering *numbering, const xml_node *list) {
    return document_look_up(numbering->definitions, xml_value(list, "abstractNumId"));
}

static struct list list_named(struct numbering *numbering, const char *id) {
    struct list list = {.own = document_look_up(numbering->lists, id)};
    list.definition = definition_of(numbering, list.own);
    const xml_node *style =
        document_look_up(numbering->styles, xml_value(list.definition, "numStyleLink"));
    if (style)
        list.definition = definition_of(
            numbering,
            document_look_up(numbering->lists, xml_value(xml_find(style, "numPr"), "numId")));
    if (!list.definition)
        return list;

    const char *key = xml_attribute(list.definition, "abstractNumId");
    if (!json_object_get(numbering->counts, key))
        json_object_set_new(numbering->counts, key,
                            json_pack("[iiiiiiiii]", -1, -1, -1, -1, -1, -1, -1, -1, -1));
    list.counts = json_object_get(numbering->counts, key);
    bool is_new = !json_object_get(numbering->begun, id);
    if (!list.counts || json_object_set_new(numbering->begun, id, json_true()))
        unzip_no_memory(&numbering->package->zip);
    for (int level = 0; is_new && level < LEVELS; level++)
        if (xml_child(child_for_level(list.own, "lvlOverride", level), "startOverride"))
            json_integer_set(json_array_get(list.counts, (size_t)level), -1);
    return list;
}

static const xml_node *level_of(const struct list *list, int level) {
    const xml_node *own = xml_child(child_for_level(list->own, "lvlOverride", level), "lvl");
    return own ? own : child_for_level(list->definition, "lvl", level);
}

static int count_of(const struct list *list, int level) {
    int count = (int)json_integer_value(json_array_get(list->counts, (size_t)level));
    if (count >= 0)
        return count;
    const char *own = xml_value(child_for_level(list->own, "lvlOverride", level), "startOverride");
    return xml_integer(*own ? own : xml_value(level_of(list, level), "start"), 0, MAX_COUNT, 1);
}

static void advance(const struct list *list, int level) {
    for (int each = 0; each < LEVELS; each++) {
        json_t *count = json_array_get(list->counts, (size_t)each);
        int step = each == level && json_integer_value(count) >= 0;
        json_integer_set(count, each > level ? -1 : count_of(list, each) + step);
    }
}

static void put_roman(tenon_buffer *out, int number) {
    static const char *const numerals[] = {"M",  "CM", "D",  "CD", "C",  "XC", "L",
                                           "XL", "X",  "IX", "V",  "IV", "I"};
    static const int values[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
    for (size_t i = 0; i < TENON_COUNT(values); i++)
        for (; number >= values[i]; number -= values[i])
            tenon_buffer_puts(out, numerals[i]);
}

static void put_count(tenon_buffer *out, int count, const char *format) {
    enum { ALPHABET = 26, MAX_SPELT = 4000 };
    size_t start = out->size;
    bool is_spelt = count > 0 && count < MAX_SPELT;
    if (is_spelt && strstr(format, "Roman"))
        put_roman(out, count);
    else if (is_spelt && strstr(format, "Letter"))
        for (int i = 0; i < count; i += ALPHABET)
            tenon_buffer_putc(out, (char)('A' + (count - 1) % ALPHABET));
    else
        tenon_buffer_printf(out, "%0*d", strcmp(format, "decimalZero") ? 1 : 2, count);
    for (; *format == 'l' && start < out->size; start++)
        out->data[start] = tenon_ascii_lower(out->data[start]);
}

struct paragraph_role document_numbering_count(struct numbering *numbering,
                                               const xml_node *properties, tenon_buffer *label) {
    struct settings settings = settings_of(numbering, properties);
    int outline = xml_integer(settings.outline, 0, LEVELS, settings.named_heading - 1);
    struct paragraph_role role = {.heading = outline < LEVELS ? outline + 1 : 0,
                                  .level = xml_integer(settings.level, 0, LEVELS - 1, 0)};
    struct list list = list_named(numbering, settings.list);
    const xml_node *level = level_of(&list, role.level);
    if (!list.counts || !level)
        return role;

    advance(&list, role.level);
    role.is_item = true;
    role.is_bullet = !strcmp(xml_value(level, "numFmt"), "bullet");
    for (const char *at = role.is_bullet ? "" : xml_value(level, "lvlText"); *at; at++) {
        if (at[0] != '%' || at[1] < '1' || at[1] > '9') {
            tenon_buffer_putc(label, *at);
            continue;
        }
        int shown = *++at - '1';
        const char *format = xml_value(level_of(&list, shown), "numFmt");
        if (strcmp(format, "none") != 0)
            put_count(label, count_of(&list, shown), xml_child(level, "isLgl") ? "" : format);
    }
    return role;
}
