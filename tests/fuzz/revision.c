/* revision.c - a revision has one spelling, and so one hash, however its JSON was written.
 * A case is a blob. */
#include <stdlib.h>

#include "content/canonical.h"
#include "fuzz.h"

/* Empty if the blob is no revision. */
static tenon_string canonical_form(tenon_string blob) {
    store_revision revision;
    const char *type = "";
    REQUIRE(!store_revision_parse(blob, &revision).fault && !store_dialect_type(blob, &type).fault);
    REQUIRE(!revision.document == !strstr(type, STORE_REVISION_DIALECT));
    tenon_buffer *out = fuzz_buffer();
    if (revision.document) {
        store_write_summary(out, &revision);
        REQUIRE(fuzz_load(tenon_buffer_string(out), JSON_REJECT_DUPLICATES));
        out->size = 0;
        store_write_revision(out, &revision);
    }
    store_revision_free(&revision);
    return tenon_buffer_string(out);
}

static tenon_string dumped(json_t *value, size_t flags) {
    char *text = json_dumps(value, flags);
    REQUIRE(text && tenon_defer(fuzz_call(), free, text));
    return tenon_string_of(text);
}

static json_t *normal_reference(const char *text) {
    tenon_buffer *normal = fuzz_buffer();
    for (; *text; text++) {
        char lower = (char)(*text | 0x20);
        tenon_buffer_putc(normal, (char)(lower == 'o' ? '0' : strchr("il", lower) ? '1' : lower));
    }
    while (normal->data[normal->size - 1] == '0')
        normal->size--;
    return fuzz_keep(json_stringn(normal->data, normal->size));
}

/* Whether `kept` is `sent` with every string in it a normal reference. */
static bool has_same_references(json_t *sent, json_t *kept) {
    if (json_is_string(sent))
        return json_equal(normal_reference(json_string_value(sent)), kept);
    const char *key;
    json_t *inner;
    json_object_foreach(sent, key, inner)
        if (!has_same_references(inner, json_object_get(kept, key)))
            return false;
    for (size_t i = 0; i < json_array_size(sent); i++)
        if (!has_same_references(json_array_get(sent, i), json_array_get(kept, i)))
            return false;
    return !sent == !kept && json_object_size(sent) == json_object_size(kept) &&
           json_array_size(sent) == json_array_size(kept);
}

static void check_meaning(json_t *sent, json_t *kept) {
    static const char *const plain[] = {"subject", "generation", "archived", "dialect"};
    static const char *const references[] = {"parents", "snapshot", "lock"};
    for (size_t i = 0; i < TENON_COUNT(plain); i++) {
        json_t *before = json_object_get(sent, plain[i]), *after = json_object_get(kept, plain[i]);
        REQUIRE(before ? fuzz_same_json(before, after) : !after);
    }
    for (size_t i = 0; i < TENON_COUNT(references); i++)
        REQUIRE(has_same_references(json_object_get(sent, references[i]),
                                    json_object_get(kept, references[i])));
}

static void check_hash(tenon_string blob) {
    store_hash hash = store_hash_of(blob), again;
    store_spelling spelling = store_hash_spell(&hash);
    REQUIRE(store_hash_parse(tenon_string_of(spelling.text), &again));
    REQUIRE(!store_hash_compare(&hash, &again));
    if (store_hash_parse(blob, &hash))
        REQUIRE(!strcmp(store_hash_spell(&hash).text,
                        json_string_value(normal_reference(fuzz_copy(blob).data))));
}

void fuzz_one(tenon_string input) {
    check_hash(input);
    tenon_string canonical = canonical_form(input);
    json_t *sent = fuzz_keep(tenon_json_parse(input, 0, NULL));
    if (!json_is_object(sent)) {
        REQUIRE(!canonical.size);
        return;
    }
    tenon_string respelled = dumped(sent, JSON_SORT_KEYS | JSON_ENSURE_ASCII);
    REQUIRE(fuzz_same_text(canonical_form(respelled), canonical));
    if (!canonical.size)
        return;

    json_t *kept = fuzz_load(canonical, JSON_REJECT_DUPLICATES);
    REQUIRE(kept && fuzz_same_text(canonical_form(canonical), canonical));
    check_meaning(sent, kept);

    /* jansson differs from JavaScript only in the case of escapes and the order beyond ASCII. */
    tenon_string sorted = dumped(kept, JSON_SORT_KEYS | JSON_COMPACT | JSON_ENSURE_ASCII);
    REQUIRE(strstr(sorted.data, "\\u") || fuzz_same_text(sorted, canonical));
}
