#include "parse.h"

#include "ascii.h"
#include "charset.h"
#include "clock.h"

#include <ctype.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>

/* gumbo has no limits of its own, takes quadratic time over deep nesting, and crashes without
 * memory. It does allocate for every tag, so its allocator is the place to stop it. */
enum { MAX_DEPTH = 1024, MAX_MEMORY = 512 << 20, CHUNK = 64 << 10 };

struct budget {
    tenon_call *call;
    char *next;
    size_t room, spent;
    double start; /* on this thread's processor clock */
};

/* The way out of gumbo. One is enough, since the process is this call's own. */
static sigjmp_buf escape;
enum { EXCEEDED = 1, ABORTED };

/* gumbo's assertions fail on some pages, such as one with CDATA in a drawing in a table. */
static void leave_aborted(int number) {
    (void)number;
    siglongjmp(escape, ABORTED);
}

/* Memory measures how far parsing has come. Real pages take about a tenth of this time for it. */
static bool is_exceeded(const struct budget *budget) {
    double seconds = web_clock(CLOCK_THREAD_CPUTIME_ID) - budget->start;
    return budget->spent > MAX_MEMORY || seconds > 0.5 + 0.05 * (double)budget->spent / 1e6;
}

static void *allocate(void *context, size_t size) {
    struct budget *budget = context;
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > budget->room) {
        budget->room = size > CHUNK ? size : CHUNK;
        budget->spent += budget->room;
        if (is_exceeded(budget))
            siglongjmp(escape, EXCEEDED);
        budget->next = tenon_alloc(budget->call, budget->room, 1);
        if (!budget->next)
            siglongjmp(escape, EXCEEDED);
    }
    budget->room -= size;
    budget->next += size;
    return budget->next - size;
}

static void keep(void *context, void *memory) {
    (void)context, (void)memory;
}

static bool is_deeper(const GumboNode *node, int levels) {
    const GumboNode *child;
    WEB_EACH_CHILD(child, node)
        if (!levels || is_deeper(child, levels - 1))
            return true;
    return false;
}

static const GumboNode *parse_or_escape(__typeof__(gumbo_parse_with_options) *parse,
                                        const GumboOptions *options, tenon_string html,
                                        const char **failure) {
    switch (sigsetjmp(escape, true)) {
    case EXCEEDED: return NULL;
    case ABORTED: *failure = "the parser failed on it"; return NULL;
    default: return parse(options, html.data, html.size)->root;
    }
}

/* gumbo reads the number of a character reference into an int, and once that overflows it writes
 * bytes that are not UTF-8. Such a number becomes zeros, which mean U+FFFD just as it should. */
static tenon_string without_huge_references(tenon_call *call, tenon_string html) {
    tenon_string tamed = html;
    const char *end = html.data + html.size;
    for (const char *at = html.data; (at = memmem(at, (size_t)(end - at), "&#", 2));) {
        at += 2;
        bool is_hex = at < end && (*at == 'x' || *at == 'X');
        const char *digits = at += is_hex;
        double number = 0;
        for (; at < end && (is_hex ? isxdigit((unsigned char)*at) : isdigit((unsigned char)*at));
             at++)
            number = number * (is_hex ? 16 : 10) + (*at & 15) + (*at > '9' ? 9 : 0);
        if (number <= INT_MAX)
            continue;
        if (tamed.data == html.data)
            tamed = tenon_copy(call, html);
        if (tamed.size) /* or memory ran out, which fails the call */
            memset((char *)tamed.data + (digits - html.data), '0', (size_t)(at - digits));
    }
    return tamed;
}

#define GUMBO_SYMBOLS(X) X(gumbo_, parse_with_options) X(kGumbo, DefaultOptions)

const GumboNode *web_html_parse(tenon_call *call, tenon_string html, const char **failure) {
    static struct { GUMBO_SYMBOLS(TENON_SYMBOL) } gumbo;
    tenon_error error;
    if (!TENON_LIBRARY_LOAD(&gumbo, GUMBO_SYMBOLS, WEB_GUMBO, &error)) {
        *failure = tenon_format(call, "the gumbo library must be installed (%s)", error.message);
        return NULL;
    }

    *failure = WEB_TOO_COMPLEX;
    struct budget budget = {.call = call, .start = web_clock(CLOCK_THREAD_CPUTIME_ID)};
    GumboOptions options = *gumbo.DefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep;
    options.userdata = &budget;
    options.max_errors = 0; /* each would hold a copy of the open elements */
    void (*before)(int) = signal(SIGABRT, leave_aborted);
    const GumboNode *root = parse_or_escape(gumbo.parse_with_options, &options,
                                            without_huge_references(call, html), failure);
    signal(SIGABRT, before);
    return !root || is_deeper(root, MAX_DEPTH) ? NULL : root;
}

static tenon_string charset_of(const GumboNode *meta) {
    const char *charset = web_attribute(meta, "charset"), *content = web_attribute(meta, "content");
    if (charset)
        return web_trim(tenon_string_of(charset));
    return web_charset_of_type(
        content && web_attribute_has(meta, "http-equiv", "content-type") ? content : "");
}

static bool names_charset(const GumboNode *node) {
    return web_tag(node) == GUMBO_TAG_META && charset_of(node).size;
}

tenon_string web_html_charset(tenon_call *call, tenon_string bytes) {
    /* It belongs in the first 1024 bytes. Look further only where UTF-8 would be wrong. */
    size_t reach = tenon_utf8_prefix(bytes) == bytes.size ? 1024 : 64 << 10;
    bytes.size = bytes.size < reach ? bytes.size : reach;
    const char *failure; /* converting the page meets the same one, and reports it */
    const GumboNode *root = web_html_parse(call, bytes, &failure);
    const GumboNode *meta = root ? web_find(root, names_charset, NULL) : NULL;

    /* What could be read as ASCII is not UTF-16, whatever it says. */
    if (!meta || web_starts_with(charset_of(meta), "utf-16") || web_is(charset_of(meta), "unicode"))
        return tenon_string_of("");
    return charset_of(meta);
}
