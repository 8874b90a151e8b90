/* nested_server.c - a tool whose parameter is a recursive union, and one made as it opens. */
#include <tenon/tenon.h>

TENON_FORWARD(union(part));
TENON_STRUCT(box,
    required(label, formatted(string_in(1, 20), "uri"), "Its address"),
    defaulted(parts, array(union(part)), empty, "What it holds"),
    defaulted(pockets, map(struct(box)), empty, "Boxes by name"));
TENON_UNION(part,
    variant(PART_COUNT, count, integer, "So many things"),
    variant(PART_ROW, row, array(union(part)), "Several parts"),
    variant(PART_BOX, box, struct(box), "Another box"));
TENON_STRUCT(parcel,
    required(part, union(part), "The outermost part"),
    optional(slots, array(nullable(struct(box))), "Boxes, and gaps between them"));

static tenon_result repack(tenon_call *call, const struct parcel *in, struct parcel *out) {
    (void)call;
    *out = *in;
    return tenon_done();
}
TENON_TOOL(repack, (reads, takes(parcel), gives(parcel)), "Returns a parcel as it came.");

static tenon_result name_size(tenon_call *call, void *data, const tenon_args *args) {
    (void)data;
    return tenon_text_of(call, tenon_args_string(args, "box.size"));
}

struct depot {
    bool unused;
};
TENON_STRUCT(depot_options, defaulted(size, array(cstring), empty, "A size of box beside small"));

static bool open_depot(tenon_setup *setup, struct depot *depot,
                       const struct depot_options *options) {
    (void)depot;
    tenon_builder *tool = tenon_builder_create("order_box", TENON_READS, "Names a size.", NULL);
    tenon_parameter *box =
        tenon_builder_add(tool, NULL, TENON_REQUIRED, "box", TENON_KIND_STRUCT, "The box");
    tenon_parameter *size =
        tenon_builder_add(tool, box, TENON_DEFAULTED, "size", TENON_KIND_ENUM, "Its size");
    tenon_parameter_default_take(size, json_string("small"));
    tenon_parameter_value(size, "small");
    for (size_t i = 0; i < options->size.count; i++)
        tenon_parameter_value(size, options->size.items[i]);
    tenon_builder_handler(tool, name_size, NULL, NULL);
    return tenon_setup_add_take(setup, tool);
}

static void close_depot(struct depot *depot) {
    (void)depot;
}

TENON_TOOLSET(depot, (opens(depot, depot_options, open_depot, close_depot), adds_tools), "Parcels",
    tool(repack));

int main(int argc, char **argv) {
    const tenon_program program = {.name = "depot", .toolsets = TENON_TOOLSETS(depot_toolset())};
    return tenon_main(&program, argc, argv);
}
