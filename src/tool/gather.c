/* gather.c - what listers and completers take, and how they gather what they give.
 *
 * Authors' code names these descriptors, so they are not the static ones of TENON_STRUCT.
 */
#include "schema/type.h"
#include "tool/call.h"
#include "tool/roles.h"

// clang-format off
#define TYPE(k, c, ...) &(const tenon_type){.kind = TENON_KIND_##k, .size = sizeof(c), __VA_ARGS__}
#define FIELD(s, id, how, ...) {.name = #id, .doc = #id, .presence = TENON_##how,                  \
    .offset = offsetof(struct s, id), .type = __VA_ARGS__}
#define STRUCT(s, rows) {.kind = TENON_KIND_STRUCT, .size = sizeof(struct s),                      \
    .count = TENON_COUNT(rows), .fields = (rows)}
// clang-format on

/* Adds an item to the array that `items` holds, or will. */
static void append(tenon_call *call, tenon_buffer **items, struct sequence *array, const void *item,
                   size_t size) {
    if (!*items)
        *items = tenon_call_buffer(call);
    tenon_buffer_append(*items, item, size);
    *array = (struct sequence){(*items)->data, (*items)->size / size};
}

static const char *copy_of(tenon_call *call, const char *text) {
    return text ? tenon_copy(call, tenon_string_of(text)).data : "";
}

struct tenon_page {
    int64_t skip, limit;
};

static const tenon_field page_fields[] = {
    FIELD(tenon_page, skip, DEFAULTED, TYPE(INTEGER, int64_t, ), .fallback = &(const int64_t){0}),
    FIELD(tenon_page, limit, DEFAULTED, TYPE(INTEGER, int64_t, ),
          .fallback = &(const int64_t){TENON_LISTER_PAGE}),
};
const tenon_type tenon__struct_tenon_page = STRUCT(tenon_page, page_fields);

struct tenon_resources {
    struct sequence resources;
    bool more;
    int64_t added;
    tenon_buffer *items;
};

/* What a resource does not have is empty. */
static const tenon_field resource_fields[] = {
    FIELD(tenon_resource, uri, REQUIRED, TYPE(CSTRING, const char *, )),
    FIELD(tenon_resource, name, REQUIRED, TYPE(CSTRING, const char *, )),
    FIELD(tenon_resource, title, REQUIRED, TYPE(CSTRING, const char *, )),
    FIELD(tenon_resource, description, REQUIRED, TYPE(CSTRING, const char *, )),
    FIELD(tenon_resource, mime_type, REQUIRED, TYPE(CSTRING, const char *, )),
};
static const tenon_type resource_type = STRUCT(tenon_resource, resource_fields);

static const tenon_field resources_fields[] = {
    FIELD(tenon_resources, resources, REQUIRED, TYPE(ARRAY, struct sequence, .of = &resource_type)),
    FIELD(tenon_resources, more, REQUIRED, TYPE(BOOLEAN, bool, )),
};
const tenon_type tenon__struct_tenon_resources = STRUCT(tenon_resources, resources_fields);

bool tenon_resources_add(tenon_call *call, struct tenon_resources *out,
                         const tenon_resource *resource) {
    const struct tenon_page *page = call->args;
    if (out->added++ < page->skip)
        return true;
    out->more = (int64_t)out->resources.count >= page->limit;
    if (out->more)
        return false;
    const tenon_resource copy = {.uri = copy_of(call, resource->uri),
                                 .name = copy_of(call, resource->name),
                                 .title = copy_of(call, resource->title),
                                 .description = copy_of(call, resource->description),
                                 .mime_type = copy_of(call, resource->mime_type)};
    append(call, &out->items, &out->resources, &copy, sizeof copy);
    return true;
}

static const tenon_field partial_fields[] = {
    FIELD(tenon_partial, name, REQUIRED, TYPE(CSTRING, const char *, )),
    FIELD(tenon_partial, value, REQUIRED, TYPE(STRING, tenon_string, )),
    FIELD(tenon_partial, context, OPTIONAL, TYPE(OBJECT, json_t *, )),
};
const tenon_type tenon__struct_tenon_partial = STRUCT(tenon_partial, partial_fields);

struct tenon_suggestions {
    struct sequence values;
    int64_t total;
    bool more;
    tenon_buffer *items;
};

/* As completion/complete gives them. */
static const tenon_field suggestions_fields[] = {
    FIELD(tenon_suggestions, values, REQUIRED,
          TYPE(ARRAY, struct sequence, .of = TYPE(CSTRING, const char *, ))),
    FIELD(tenon_suggestions, total, REQUIRED, TYPE(INTEGER, int64_t, )),
    FIELD(tenon_suggestions, more, REQUIRED, TYPE(BOOLEAN, bool, ), .key = "hasMore"),
};
const tenon_type tenon__struct_tenon_suggestions = STRUCT(tenon_suggestions, suggestions_fields);

void tenon_suggestions_add(tenon_call *call, struct tenon_suggestions *out, const char *value) {
    out->more = ++out->total > TENON_MOST_SUGGESTIONS;
    if (out->more)
        return;
    const char *copy = copy_of(call, value);
    append(call, &out->items, &out->values, &copy, sizeof copy);
}
