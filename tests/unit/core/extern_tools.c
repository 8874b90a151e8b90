/* extern_tools.c - tools that the toolsets of traits.c list from another file. */
#include "extern_tools.h"

static tenon_result tally_up(tenon_call *call, struct tally *tally) {
    return tenon_text(call, "%d", ++tally->count);
}
TENON_EXTERN_TOOL(tally_up, (writes, uses(tally)), "Counts.", .key = "up");

static tenon_result tally_reset(tenon_call *call, struct tally *tally) {
    tally->count = 0;
    return tenon_text(call, "reset");
}
TENON_EXTERN_TOOL(tally_reset, (writes, uses(tally)), "Starts again.", .key = "reset");

static tenon_result tally_peek(tenon_call *call, const struct tally *tally) {
    return tenon_text(call, "%d", tally->count);
}
TENON_EXTERN_TOOL(tally_peek, (reads, uses(tally)), "Shows the count.");

static tenon_result tally_print(tenon_call *call, const struct tally *tally) {
    return tenon_text(call, "The count is %d.", tally->count);
}
TENON_EXTERN_TOOL(tally_print, (reads, uses(tally)), "Prints the count.");
