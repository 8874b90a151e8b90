#include "indent.h"

#include "answer.h"
#include "io.h"

/* The indentations of the old lines form a tree of spaces and tabs, so that finding the deepest
 * one that starts a new line takes one descent, however many lines there are. */
struct node {
    uint32_t after[2];   /* a space, a tab; 0 for none */
    tenon_string actual; /* in the file, for the first old line indented so; NULL for none */
};

/* Its data is NULL for a blank line. */
static tenon_string indentation_of(tenon_string line) {
    tenon_string trimmed = files_trim(line);
    return (tenon_string){trimmed.size ? line.data : NULL, (size_t)(trimmed.data - line.data)};
}

static struct node *node_at(const tenon_buffer *tree, size_t index) {
    return (struct node *)tree->data + index;
}

static void plant(tenon_buffer *tree, tenon_string old, tenon_string matched) {
    static const struct node empty;
    tenon_buffer_append(tree, &empty, sizeof empty);
    while (old.size && !tree->failed) {
        tenon_string said = indentation_of(files_take_line(&old));
        tenon_string actual = indentation_of(files_take_line(&matched));
        size_t index = 0;
        for (size_t i = 0; said.data && i < said.size && !tree->failed; i++) {
            uint32_t *after = &node_at(tree, index)->after[said.data[i] == '\t'];
            index = *after;
            if (!index) {
                index = *after = (uint32_t)(tree->size / sizeof empty);
                tenon_buffer_append(tree, &empty, sizeof empty);
            }
        }
        if (said.data && !tree->failed && !node_at(tree, index)->actual.data)
            node_at(tree, index)->actual = actual;
    }
}

/* What to put for the first `*depth` bytes of `indentation`. */
static tenon_string deepest(const tenon_buffer *tree, tenon_string indentation, size_t *depth) {
    tenon_string actual = tenon_string_of("");
    *depth = 0;
    for (size_t i = 0, index = 0;; i++) {
        const struct node *node = node_at(tree, index);
        if (node->actual.data) {
            actual = node->actual;
            *depth = i;
        }
        if (i == indentation.size || !(index = node->after[indentation.data[i] == '\t']))
            return actual;
    }
}

void files_reindent(tenon_string old, tenon_string matched, tenon_string fresh, tenon_buffer *out) {
    SCOPED(tenon_buffer_free) tenon_buffer tree = {0};
    plant(&tree, old, matched);
    out->failed |= tree.failed;

    while (fresh.size && !out->failed) {
        tenon_string line = files_take_line(&fresh), own = indentation_of(line);
        tenon_string said = indentation_of(files_take_line(&old));
        tenon_string beside = indentation_of(files_take_line(&matched));
        size_t depth = 0;
        if (own.data) {
            tenon_string actual = deepest(&tree, own, &depth);
            if (said.data && beside.data &&
                tenon_string_equal(said, (tenon_string){own.data, depth}))
                actual = beside;
            tenon_buffer_append(out, actual.data, actual.size);
        }
        tenon_buffer_append(out, line.data + depth, line.size - depth);
    }
}
