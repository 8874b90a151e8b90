/* glob.c - turning a pattern into steps. Braces are never expanded, so steps stay few. */
#include "glob.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_NESTING = 16 };

/* What comes after a stretch of the pattern, which decides whether a ** at its end stands alone.
 * A slash after a group is moved into each of its choices. */
enum sequel { THEN_MORE, THEN_SLASH, THEN_END };

struct parser {
    tenon_glob *glob;
    tenon_error *error;
    bool git;
    bool fresh; /* at the start of a component */
    int nesting;
};

static size_t add(struct parser *parser, enum glob_kind kind, char byte, size_t at) {
    tenon_glob *glob = parser->glob;
    glob->steps[glob->count] =
        (struct glob_step){kind, tenon_glob_fold(glob->flags, (unsigned char)byte), at};
    glob->suffix = kind == GLOB_BYTE ? glob->suffix + 1 : 0;
    parser->fresh = kind == GLOB_FOLDERS || byte == '/';
    return glob->count++;
}

/* The comma or brace that ends the choice starting at `at`, or NULL. */
static const char *choice_end(const char *at, const char *end) {
    for (int depth = 0; at < end; at++) {
        if (*at == '\\')
            at++;
        else if (*at == '{')
            depth++;
        else if (!depth && (*at == ',' || *at == '}'))
            return at;
        else if (*at == '}')
            depth--;
    }
    return NULL;
}

/* The brace that closes the group opening at `brace`. Braces without a comma are plain text. */
static const char *group_end(const char *brace, const char *end) {
    const char *at = choice_end(brace + 1, end);
    if (at && *at == '}')
        return NULL;
    while (at && *at == ',')
        at = choice_end(at + 1, end);
    return at;
}

static bool is_range(const char *brace) {
    static const char digits[] = "-0123456789";
    size_t first = strspn(brace + 1, digits);
    const char *dots = brace + 1 + (first ? first : brace[1] != '\0');
    if (strncmp(dots, "..", 2) || !dots[2])
        return false;
    const char *after = dots + 2 + (first ? strspn(dots + 2, digits) : 1);
    return *after == '}' || !strncmp(after, "..", 2);
}

static bool is_extended_group(const char *at) {
    return at[0] && strchr("@?*+!", at[0]) && at[1] == '(' && at[strcspn(at, ")/")] == ')';
}

static bool parse(struct parser *parser, const char *at, const char *end, enum sequel sequel);

static bool parse_group(struct parser *parser, const char *at, const char *end,
                        enum sequel sequel) {
    if (++parser->nesting > MAX_NESTING)
        return tenon_error_set(parser->error, "its braces nest more than %d deep", MAX_NESTING);

    tenon_glob *glob = parser->glob;
    bool fresh_before = parser->fresh, fresh_after = true;
    size_t group = add(parser, GLOB_GROUP, 0, 0);
    while (at < end) {
        const char *stop = choice_end(at + 1, end + 1);
        size_t choice = add(parser, GLOB_CHOICE, 0, 0);
        parser->fresh = fresh_before;
        if (!parse(parser, at + 1, stop, sequel))
            return false;
        glob->steps[choice].at = glob->count;
        fresh_after &= parser->fresh;
        at = stop;
    }
    glob->steps[group].at = glob->count;
    glob->suffix = 0;
    parser->fresh = fresh_after;
    parser->nesting--;
    return true;
}

/* What follows `*at`. A slash there is taken, and becomes the duty of whoever asked. */
static enum sequel take_sequel(const char **at, const char *end, enum sequel *outer) {
    if (*at == end) {
        enum sequel sequel = *outer;
        *outer = THEN_MORE;
        return sequel;
    }
    if (**at != '/')
        return THEN_MORE;
    ++*at;
    return THEN_SLASH;
}

static const char *parse_stars(struct parser *parser, const char *at, const char *end,
                               enum sequel *outer) {
    const char *first = at;
    while (at < end && *at == '*' && (at == first || parser->git || !is_extended_group(at)))
        at++;
    bool spans = parser->fresh && (at - first == 2 || (parser->git && at - first > 2));
    enum sequel sequel = spans ? take_sequel(&at, end, outer) : THEN_MORE;
    add(parser,
        sequel == THEN_SLASH ? GLOB_FOLDERS
        : sequel == THEN_END ? GLOB_REST
                             : GLOB_STAR,
        0, 0);
    return at;
}

static bool parse(struct parser *parser, const char *at, const char *end, enum sequel sequel) {
    const tenon_glob *glob = parser->glob;
    while (at < end) {
        const char *next;
        bool holds;
        if (!parser->git && is_extended_group(at))
            return tenon_error_set(parser->error, "extended groups such as @(a|b) are not "
                                                  "supported: write {a,b}, or \\( for a bracket");
        if (!parser->git && *at == '{' && is_range(at))
            return tenon_error_set(parser->error, "ranges such as {1..3} are not supported: "
                                                  "write {1,2,3} or [1-3]");
        if (!parser->git && *at == '{' && (next = group_end(at, end))) {
            const char *brace = next++;
            if (!parse_group(parser, at, brace, take_sequel(&next, end, &sequel)))
                return false;
            at = next;
        } else if (*at == '[' && (next = tenon_glob_class(at, glob->flags, 0, &holds)) &&
                   next <= end) {
            add(parser, GLOB_CLASS, 0, (size_t)(at - glob->pattern));
            at = next;
        } else if (parser->git && (*at == '[' || (*at == '\\' && at + 1 == end))) {
            return tenon_error_set(parser->error, "it ends inside a class or an escape");
        } else if (*at == '*') {
            at = parse_stars(parser, at, end, &sequel);
        } else if (*at == '?') {
            add(parser, GLOB_ONE, 0, 0);
            at++;
        } else if (*at == '/' && parser->fresh && glob->count && !parser->git) {
            at++;
        } else {
            at += *at == '\\' && at + 1 < end;
            add(parser, GLOB_BYTE, *at++, 0);
        }
    }
    if (sequel == THEN_SLASH)
        add(parser, GLOB_BYTE, '/', 0);
    return true;
}

tenon_glob *tenon_glob_create(const char *pattern, int flags, tenon_error *error) {
    glob_spelling spelling;
    if (!(flags & TENON_GLOB_GIT))
        pattern = tenon_glob_respell(tenon_string_of(pattern), spelling).data;
    size_t size = strlen(pattern);
    if (size > TENON_GLOB_MAX_BYTES) {
        tenon_error_set(error, "it is longer than %d bytes", TENON_GLOB_MAX_BYTES);
        errno = EINVAL;
        return NULL;
    }

    /* A comma gives two steps at most, a choice and a moved slash, and no byte gives more. */
    size_t room = (flags & TENON_GLOB_GIT) ? size : 2 * size;
    tenon_glob *glob = malloc(sizeof *glob + room * sizeof *glob->steps + size + 1);
    if (!glob) {
        tenon_error_set(error, "out of memory");
        errno = ENOMEM;
        return NULL;
    }
    const char *at = memcpy(glob->steps + room, pattern, size + 1);
    *glob = (tenon_glob){.flags = flags, .pattern = at};

    struct parser parser = {glob, error, .git = flags & TENON_GLOB_GIT, .fresh = true};
    for (; !parser.git && *at == '!' && !is_extended_group(at); at++)
        glob->negated = !glob->negated;
    while (!parser.git && !strncmp(at, "./", 2))
        at += 2;
    if (!parse(&parser, at, glob->pattern + size, THEN_END)) {
        free(glob);
        errno = EINVAL;
        return NULL;
    }
    return glob;
}

void tenon_glob_free(tenon_glob *glob) {
    free(glob);
}
