/* descriptor.h - the constant data that a declaration becomes.
 *
 * The schema, the decoder, the encoder and the command line all walk these. Authors meet them as
 * the settings at the end of a field or a tool.
 */
#ifndef TENON_DESCRIPTOR_H
#define TENON_DESCRIPTOR_H

#include <jansson.h>
#include <tenon/result.h>
#include <tenon/setup.h>

TENON_BEGIN_DECLS

enum tenon_kind {
    TENON_KIND_STRING,
    TENON_KIND_CSTRING,
    TENON_KIND_INTEGER,
    TENON_KIND_NUMBER,
    TENON_KIND_BOOLEAN,
    TENON_KIND_ENUM,
    TENON_KIND_STRUCT,
    TENON_KIND_UNION,
    TENON_KIND_ARRAY,    /* {items, count} */
    TENON_KIND_MAP,      /* {values, count, keys} */
    TENON_KIND_NULLABLE, /* {value, is_null} */
    TENON_KIND_OBJECT,
    TENON_KIND_JSON,
};

struct tenon_integer_range {
    int64_t min, max;
};

struct tenon_number_range {
    double min, max;
};

typedef struct tenon_type {
    enum tenon_kind kind;
    bool bounded;
    size_t size;  /* of the C type */
    size_t count; /* of names or fields */
    union {
        struct tenon_integer_range integer; /* also the length of an array or a string */
        struct tenon_number_range number;
        const char *const *names;         /* of an enum, indexed as `values` is */
        const struct tenon_field *fields; /* of a struct; of a union, indexed by tag */
    };
    const struct tenon_type *of; /* what an array, a map or a nullable holds */
    const int *values;  /* of an enum: the constant of each name; NULL if that is its index */
    const char *format; /* of a string, as JSON Schema names it */
    const char *name;   /* of a struct or a union, by which it can refer to itself */
} tenon_type;

enum tenon_presence { TENON_REQUIRED, TENON_OPTIONAL, TENON_DEFAULTED, TENON_VARIANT };

typedef struct tenon_field {
    const char *name, *doc;
    const char *key;         /* the name on the wire, where it differs */
    const char *placeholder; /* of an option or a command's word in --help, such as FILE */
    const tenon_type *type;
    enum tenon_presence presence;
    size_t offset;             /* an optional field's flag is the byte after its value */
    const void *fallback;      /* the default, in the field's own C type */
    bool blank_is_absent;      /* "" and "null" leave a text unset: for a hash, a zone, a date */
    bool labels_as_enum_names; /* for a client that reads only that older keyword */
    const char *const *labels; /* in a form, for each value of an enum: see TENON_LABELS */
} tenon_field;

/* What a client uses a handler for. All but the first are declared as resource.h says. */
enum tenon_role {
    TENON_ROLE_TOOL,
    TENON_ROLE_RESOURCE,
    TENON_ROLE_PROMPT,
    TENON_ROLE_LISTER,
    TENON_ROLE_COMPLETER,
};

typedef struct tenon_icon {
    const char *src;       /* an https: or data: URI */
    const char *mime_type; /* this and the rest may be NULL */
    const char *size;      /* such as 48x48, or any */
    const char *theme;     /* the background that it is for: light or dark */
} tenon_icon;

enum tenon_effect { TENON_READS, TENON_WRITES };

enum tenon_run {
    TENON_WORKER,   /* on a thread: anything that may block */
    TENON_INLINE,   /* on the loop: short work that never blocks */
    TENON_ISOLATED, /* in a process of its own: code that may crash or change the process */
};

typedef struct tenon_tool {
    const char *name, *doc;
    const char *key;   /* the name on the wire, where it differs from the handler's */
    const char *title; /* for people */
    enum tenon_effect effect;
    enum tenon_run run;
    double timeout;  /* seconds, where the tool's limit is shorter than --timeout */
    bool additive;   /* it writes but destroys nothing: without this, destructiveHint is true */
    bool idempotent; /* repeating the write changes nothing more */
    bool open_world; /* it reaches outside the server: the web, other programs */
    bool pure;       /* the same arguments always give the same result, so it is cached */
    bool stateful;
    const char *state_name; /* of the struct that it uses */
    const tenon_type *input, *output;
    tenon_result (*invoke)(tenon_call *call, void *state, const void *args, void *out);
    const tenon_icon *icons;  /* from TENON_ICONS */
    const char *meta;         /* its _meta, as the text of a JSON object */
    const char *input_schema; /* such a text, to list instead; only what it takes() is checked */

    enum tenon_role role;
    const char *uri, *mime_type; /* of a resource; the first may be a template */
    double ttl;                  /* seconds for which a client may keep what it read of one */
    const struct tenon_tool *lister, *completer;
} tenon_tool;

typedef struct tenon_toolset {
    const char *name, *doc;
    const tenon_tool *const *tools, *const *commands;
    size_t tool_count, command_count;
    bool independent, serial, needs_folders, strict, runs_programs, adds_tools, on_request;
    const char *state_name;
    void *state; /* the author's, even where it opens; or else the rest says how to make one */
    size_t state_size;
    const tenon_type *options;
    bool (*open)(tenon_setup *setup, void *state, const void *options);
    void (*close)(void *state);
} tenon_toolset;

static inline const char *tenon_field_key(const tenon_field *field) {
    return field->key ? field->key : field->name;
}

static inline const char *tenon_tool_key(const tenon_tool *tool) {
    return tool->key ? tool->key : tool->name;
}

TENON_END_DECLS

#endif
