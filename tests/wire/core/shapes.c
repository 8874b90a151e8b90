#include <math.h>

#include "server.h"

TENON_ENUM(colour, value(RED, "red"), value(GREEN, "green"), value(BLUE, "blue"));
TENON_STRUCT(point,
    required(x, number_in(-10, 10), "Across"),
    optional(y_value, integer_in(0, INT64_MAX), "Up", .key = "yValue"));
TENON_UNION(spot,
    variant(SPOT_POINT, point, struct(point), "By its coordinates"),
    variant(SPOT_LIST, list, array(boolean), "By a list of turns"),
    variant(SPOT_NAME, name, string, "By its name"));
TENON_TYPE(row, array_in(integer, 0, 2));
TENON_STRUCT(everything,
    required(flag, boolean, "A boolean"),
    optional(text, string, "A string"),
    optional(path, cstring, "A string with no NUL"),
    optional(whole, integer, "An integer"),
    optional(real, number_in(0, INFINITY), "A number"),
    defaulted(colour, enum(colour), GREEN, "An enum"),
    optional(points, array_in(struct(point), 1, 3), "An array of objects"),
    optional(grid, array(type(row)), "An array of arrays"),
    optional(shades, array(nullable(enum(colour))), "An array of nullables"),
    optional(spot, union(spot), "A union"),
    optional(spots, map(nullable(union(spot))), "A map"),
    optional(free, object, "A free object"),
    optional(any, json, "Any JSON"));

static tenon_result mirror(tenon_call *call, const struct everything *args,
                           struct everything *out) {
    (void)call;
    *out = *args;
    return tenon_done();
}
TENON_TOOL(mirror, (reads, takes(everything), gives(everything)), "Gives back what it decoded.",
    .title = "Mirror", .run = TENON_INLINE);

static tenon_result mirror_apart(tenon_call *call, const struct everything *args,
                                 struct everything *out) {
    return mirror(call, args, out);
}
TENON_TOOL(mirror_apart, (writes, takes(everything), gives(everything)),
    "The same, as a writer in a process of its own.", .run = TENON_ISOLATED, .idempotent = true);

static tenon_result gallery(tenon_call *call) {
    const tenon_string base64 = tenon_string_of("AAEC");
    tenon_progress(call, 1, 2, "half way");
    return TENON_JOIN(call, tenon_text(call, "words"), tenon_image(call, "image/png", base64),
                      tenon_audio(call, "audio/wav", base64),
                      tenon_text_resource(call, "test://text", NULL, tenon_string_of("inside")),
                      tenon_blob_resource(call, "test://blob", "font/otf", base64),
                      tenon_link(call, "test://link", "text/plain", "a link"));
}
TENON_TOOL(gallery, (reads), "Gives a block of each kind.", .run = TENON_INLINE);

static tenon_result gallery_apart(tenon_call *call) {
    return gallery(call);
}
TENON_TOOL(gallery_apart, (writes), "The same, in a process of its own.",
    .run = TENON_ISOLATED, .additive = true, .open_world = true);

TENON_STRUCT(stamp_args,
    defaulted(size, integer, 0, "How many spaces follow the stamp; below 0 it fails"));

static tenon_result stamp(tenon_call *call, const struct stamp_args *args) {
    static atomic_int runs;
    if (args->size < 0)
        return tenon_fail(call, "run %d", ++runs);
    return tenon_text(call, "run %d%*s", ++runs, (int)args->size, "");
}
TENON_TOOL(stamp, (reads, takes(stamp_args)), "Claims to be pure, but counts its runs.",
    .pure = true);

TENON_TOOLSET(shapes, (stateless), "Every type and every block",
    tool(mirror), tool(mirror_apart), tool(gallery), tool(gallery_apart), tool(stamp));
