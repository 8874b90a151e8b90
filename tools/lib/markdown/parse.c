#include "parse.h"

#include "charset/charset.h"
#include "markdown.h"
#include "reveal.h"
#include "words/words.h"

#include <limits.h>
#include <setjmp.h>
#include <uv.h>

/* gumbo has no limits of its own, takes quadratic time over deep nesting, and crashes without
 * memory. It does allocate for every tag, so its allocator is the place to stop it. */
enum { MAX_MEMORY = 512 << 20, CHUNK = 64 << 10 };

struct budget {
    tenon_call *call;
    char *next;
    size_t room, spent;
    double start; /* in processor time */
    jmp_buf exceeded;
};

/* The process is this call's own, so all of its time counts. */
static double processor_seconds(void) {
    uv_rusage_t usage = {0};
    uv_getrusage(&usage); /* without it, the call's deadline still holds */
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Memory measures how far parsing has come. Real pages take about a tenth of this time for it. */
static bool is_exceeded(const struct budget *budget) {
    double seconds = processor_seconds() - budget->start;
    return budget->spent > MAX_MEMORY || seconds > 0.5 + 0.05 * (double)budget->spent / 1e6;
}

static void *allocate(void *context, size_t size) {
    struct budget *budget = context;
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > budget->room) {
        budget->room = size > CHUNK ? size : CHUNK;
        budget->spent += budget->room;
        if (is_exceeded(budget))
            longjmp(budget->exceeded, 1);
        budget->next = tenon_alloc(budget->call, budget->room, 1);
        if (!budget->next)
            longjmp(budget->exceeded, 1);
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
    HTML_EACH_CHILD(child, node)
        if (!levels || is_deeper(child, levels - 1))
            return true;
    return false;
}

#define GUMBO_SYMBOLS(X) X(gumbo_, parse_with_options) X(kGumbo, DefaultOptions)
static struct { GUMBO_SYMBOLS(TENON_SYMBOL) } gumbo;

struct parsing {
    struct budget budget;
    tenon_string html;
    GumboNode *root; /* NULL if the budget ran out */
};

static void parse(void *context) {
    struct parsing *parsing = context;
    GumboOptions options = *gumbo.DefaultOptions;
    options.allocator = allocate;
    options.deallocator = keep;
    options.userdata = &parsing->budget;
    options.max_errors = 0; /* each would hold a copy of the open elements */
    if (!setjmp(parsing->budget.exceeded))
        parsing->root =
            gumbo.parse_with_options(&options, parsing->html.data, parsing->html.size)->root;
}

/* gumbo reads the number of a character reference into an int, and once that overflows it writes
 * bytes that are not UTF-8. Such a number becomes zeros, which mean U+FFFD just as it should. */
static tenon_string without_huge_references(tenon_call *call, tenon_string html) {
    tenon_string tamed = html;
    const char *end = html.data + html.size;
    for (const char *at = html.data; (at = memchr(at, '&', (size_t)(end - at)));) {
        if (++at == end || *at != '#')
            continue;
        at++;
        bool is_hex = at < end && (*at == 'x' || *at == 'X');
        const char *digits = at += is_hex;
        double number = 0;
        for (; at < end && (is_hex ? tenon_ascii_hex_value(*at) >= 0 : tenon_ascii_is_digit(*at));
             at++)
            number = number * (is_hex ? 16 : 10) + tenon_ascii_hex_value(*at);
        if (number <= INT_MAX)
            continue;
        if (tamed.data == html.data)
            tamed = tenon_copy(call, html);
        if (tamed.size) /* or memory ran out, which fails the call */
            memset((char *)tamed.data + (digits - html.data), '0', (size_t)(at - digits));
    }
    return tamed;
}

const GumboNode *markdown_html_parse(tenon_call *call, tenon_string html, const char **failure) {
    tenon_error error;
    if (!TENON_LIBRARY_LOAD(&gumbo, GUMBO_SYMBOLS, GUMBO_FILE, &error)) {
        *failure = tenon_format(call, "the gumbo library must be installed (%s)", error.message);
        return NULL;
    }

    struct parsing parsing = {
        .budget = {.call = call, .start = processor_seconds()},
        .html = without_huge_references(call, html),
    };
    /* gumbo's assertions fail on some pages, such as one with CDATA in a drawing in a table. */
    *failure = tenon_catch_abort(parse, &parsing) ? HTML_TOO_COMPLEX : "the parser failed on it";
    GumboNode *root = parsing.root;
    /* Revealing recurses too, and may deepen the tree. */
    bool is_usable = root && !is_deeper(root, HTML_MAX_DEPTH) && markdown_html_reveal(call, root) &&
                     !is_deeper(root, HTML_MAX_DEPTH);
    return is_usable ? root : NULL;
}

static tenon_string charset_of(const GumboNode *meta) {
    const char *charset = markdown_html_attribute(meta, "charset"),
               *content = markdown_html_attribute(meta, "content");
    if (charset)
        return words_trim(tenon_string_of(charset));
    return words_charset_parameter(
        content && markdown_html_attribute_has(meta, "http-equiv", "content-type") ? content : "");
}

static bool names_charset(const GumboNode *node) {
    return html_tag(node) == GUMBO_TAG_META && charset_of(node).size;
}

tenon_string markdown_html_charset(tenon_call *call, tenon_string bytes) {
    /* It belongs in the first 1024 bytes. Look further only where UTF-8 would be wrong. */
    size_t reach = tenon_utf8_prefix(bytes) == bytes.size ? 1024 : 64 << 10;
    bytes.size = bytes.size < reach ? bytes.size : reach;
    const char *failure; /* converting the page meets the same one, and reports it */
    const GumboNode *root = markdown_html_parse(call, bytes, &failure);
    const GumboNode *meta = root ? markdown_html_find(root, names_charset, NULL) : NULL;

    if (!meta)
        return tenon_string_of("");
    /* What could be read as ASCII is not UTF-16, whatever it says. */
    struct charset charset;
    tenon_string label = tenon_copy(call, charset_of(meta));
    bool is_wide = !charset_of_page(label.data, bytes, &charset) && charset.unit > 1;
    return is_wide ? tenon_string_of("") : label;
}
