#include "package.h"

#include <stdio.h>

json_t *document_index(struct package *package, const xml_node *parent, const char *element,
                       const char *attribute) {
    json_t *index = json_object();
    if (json_array_append_new(package->indexes, index)) {
        unzip_no_memory(&package->zip);
        return NULL;
    }
    XML_EACH(child, parent)
        if (xml_is(child, element) && json_object_set_new(index, xml_attribute(child, attribute),
                                                          json_integer((intptr_t)child)))
            unzip_no_memory(&package->zip);
    return index;
}

const xml_node *document_look_up(const json_t *index, const char *key) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): jansson's object serves as a hash table
    return *key ? (const xml_node *)(intptr_t)json_integer_value(json_object_get(index, key))
                : NULL;
}

bool document_relationship_is(const xml_node *relationship, const char *type) {
    const char *slash = strrchr(xml_attribute(relationship, "Type"), '/');
    return slash && !strcmp(slash + 1, type);
}

const xml_node *document_relationship(const struct part *part, const char *type) {
    XML_EACH(relationship, part->relationships)
        if (document_relationship_is(relationship, type))
            return relationship;
    return NULL;
}

const xml_node *document_reference(const struct part *part, const xml_node *node,
                                   const char *attribute) {
    return document_look_up(part->relationships_by_id, xml_prefixed_attribute(node, attribute));
}

/* How much of a name is its folder, with the slash. */
static size_t folder_size(const char *name, size_t size) {
    while (size && name[size - 1] != '/')
        size--;
    return size;
}

const char *document_target(const struct part *from, const xml_node *relationship) {
    if (!relationship)
        return NULL;
    const char *target = xml_attribute(relationship, "Target");
    size_t size = *target == '/' ? 0 : folder_size(from->name, strlen(from->name));
    char *name = xml_allocate(&from->package->arena, size + strlen(target) + 2);
    if (!name) {
        unzip_no_memory(&from->package->zip);
        return NULL;
    }
    memcpy(name, from->name, size);
    for (size_t step; *target; target += step + (target[step] != '\0')) {
        step = strcspn(target, "/\\");
        if (step == 2 && !strncmp(target, "..", 2)) {
            size = folder_size(name, size - (size > 0));
        } else if (step > (*target == '.')) {
            memcpy(name + size, target, step);
            size += step;
            name[size++] = '/';
        }
    }
    name[size - (size > 0)] = '\0';
    return name;
}

static void load_relationships(struct part *part) {
    struct package *package = part->package;
    int folder = (int)folder_size(part->name, strlen(part->name));
    char name[TENON_PATH_MAX];
    snprintf(name, sizeof name, "%.*s_rels/%s.rels", folder, part->name, part->name + folder);
    if (!unzip_has(&package->zip, name))
        return;
    part->relationships = xml_load(&package->arena, &package->zip, name);
    part->relationships_by_id = document_index(package, part->relationships, "Relationship", "Id");
}

struct part document_follow(const struct part *from, const xml_node *relationship) {
    struct package *package = from->package;
    struct part part = {.package = package, .name = document_target(from, relationship)};
    if (!part.name || !unzip_has(&package->zip, part.name))
        return (struct part){0};
    part.root = xml_load(&package->arena, &package->zip, part.name);
    load_relationships(&part);
    return part;
}

bool document_package_open(struct package *package, tenon_file file, struct part *main_part) {
    *package = (struct package){.indexes = json_array()};
    if (!unzip_open(&package->zip, file))
        return false;
    struct part top = {.package = package, .name = ""};
    load_relationships(&top);
    const xml_node *relationship = document_relationship(&top, "officeDocument");
    const char *name = document_target(&top, relationship),
               *ending = name ? strrchr(name, '.') : NULL;
    if (ending && !strcmp(ending, ".bin"))
        return unzip_fail(&package->zip,
                          "it is a binary Excel workbook (.xlsb), which is not read. "
                          "Save a copy as .xlsx");
    if (!name)
        return unzip_fail(&package->zip,
                          "it is a zip archive that names no Word, Excel or PowerPoint "
                          "document. If it was one, it is damaged");
    *main_part = document_follow(&top, relationship);
    return main_part->root || unzip_damaged(&package->zip, "its main part is missing");
}

bool document_package_close(struct package *package, tenon_error *error) {
    json_decref(package->indexes);
    xml_arena_free(&package->arena);
    unzip_close(&package->zip);
    return !package->zip.failed || tenon_error_set(error, "%s", package->zip.error.message);
}
