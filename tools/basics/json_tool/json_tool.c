/* json_tool.c - parsing, formatting, querying and validating JSON. */
#include "json_path.h"
#include "json_text.h"

TENON_ENUM(json_operation,
    value(PARSE, "parse"), value(FORMAT, "format"), value(QUERY, "query"),
    value(VALIDATE, "validate"));

TENON_STRUCT(json_args,
    required(operation, enum(json_operation), "What to do"),
    required(json, string, "The JSON, as text"),
    optional(path, cstring, "For query: such as data.users[0].name, or [\"a.b\"] for an odd key"));

TENON_STRUCT(json_answer,
    required(success, boolean, "False if invalid"),
    required(result, json, "The value, or whether it is valid"),
    required(formatted, string, "The same as text"));

static tenon_result validate(tenon_call *call, tenon_string text, struct json_answer *out) {
    const char *fault;
    TENON_STEP(basics_json_check_syntax(call, text, &fault));
    *out = (struct json_answer){!fault, json_boolean(!fault),
                                tenon_string_of(fault ? fault : "Valid JSON")};
    return tenon_done();
}

static tenon_result basics_json_tool(tenon_call *call, const struct json_args *args,
                                     struct json_answer *out) {
    const char *path = args->path;
    if (args->operation == VALIDATE)
        return validate(call, args->json, out);
    if (args->operation == QUERY && (!path || !*path))
        return tenon_refuse(call, "The operation 'query' needs a path, such as data.users[0].name, "
                                  "or $ for the whole value.");

    json_t *whole;
    TENON_STEP(basics_json_read(call, args->json, &whole));
    out->result = whole;
    if (args->operation == QUERY)
        TENON_STEP(basics_json_follow(call, path, &out->result));
    TENON_STEP(basics_json_check_numbers(call, args->json, whole, out->result));

    out->success = true;
    return basics_json_show(call, out->result, args->operation == QUERY, &out->formatted);
}

TENON_EXTERN_TOOL(basics_json_tool, (reads, takes(json_args), gives(json_answer)),
    "Parses, pretty-prints, queries or validates JSON text, keeping key order and numbers.",
    .key = "json_tool", .title = "JSON");
