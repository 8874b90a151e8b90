/* An author's own main, which changes its arguments before libtenon sees them. */
#include <errno.h>
#include <tenon/tenon.h>

TENON_STRUCT(words, required(text, cstring, "Any text"));

static tenon_result repeat(tenon_call *call, const struct words *words) {
    return tenon_text(call, "%s %zu %jd %s", words->text, strlen(words->text), INTMAX_MIN,
                      strerror(ELOOP));
}
TENON_TOOL(repeat, (reads, takes(words)), "Repeats, from another process.", .run = TENON_ISOLATED);

int sample_answer(void);
#define SAMPLE(X) X(sample_, answer)

static tenon_result load(tenon_call *call, const struct words *file) {
    struct {
        SAMPLE(TENON_SYMBOL)
    } sample = {0};
    tenon_error error;
    return TENON_LIBRARY_LOAD(&sample, SAMPLE, file->text, &error)
               ? tenon_text(call, "%d", sample.answer())
               : tenon_fail(call, "%s.", error.message);
}
TENON_TOOL(load, (reads, takes(words)), "Calls into a library.");

TENON_TOOLSET(own, (stateless), "An author's tools", tool(repeat), tool(load));

int main(int argc, char **argv) {
    if (argc > 1 && !strcmp(argv[1], "ask"))
        argv[1] = "call";
    const tenon_program program = {.name = "author", .toolsets = TENON_TOOLSETS(own_toolset())};
    return tenon_main(&program, argc, argv);
}
