#include "dialect.h"

#include "bytes/bytes.h"

static bool holds(tenon_string bytes, const char *text) {
    return bytes_find(bytes, 0, tenon_string_of(text)) < bytes.size;
}

/* Spares nearly all other blobs the parser. A dialect's name is there as it is, or with escapes. */
static bool may_be_document(tenon_string bytes) {
    if (!bytes.data || bytes.size > STORE_MAX_DOCUMENT)
        return false;
    size_t start = 0;
    while (start < bytes.size && tenon_ascii_is_blank(bytes.data[start]))
        start++;
    return start < bytes.size && bytes.data[start] == '{' &&
           (holds(bytes, "\"vnd.fjs.") || holds(bytes, "\\u00"));
}

/* Gives NULL for a plain blob. */
static store_error document_create(tenon_string bytes, json_t **document) {
    tenon_json_error error = {0};
    *document = may_be_document(bytes) ? tenon_json_parse(bytes, 0, &error) : NULL;
    bool undecided = !*document && error.fault == TENON_JSON_NO_MEMORY;
    return STORE_ERROR(undecided ? STORE_NO_MEMORY : STORE_OK);
}

static bool has_dialect(const json_t *document, const char *dialect) {
    return tenon_string_is(tenon_json_string(json_object_get(document, "dialect")), dialect);
}

static bool is_string(json_t *value) {
    return json_is_string(value);
}

static bool is_reference(json_t *value) {
    return store_is_reference(tenon_json_string(value));
}

static bool is_array_of(const json_t *array, bool (*fits)(json_t *)) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!fits(json_array_get(array, i)))
            return false;
    return json_is_array(array);
}

static bool is_lock(json_t *lock) {
    const char *key;
    json_t *value;
    json_object_foreach(lock, key, value)
        if (!is_lock(value))
            return false;
    return json_is_object(lock) || is_reference(lock);
}

static bool is_generation(const json_t *value) {
    double number = json_number_value(value);
    return tenon_json_is_whole(value) && number >= 0 && number <= (double)STORE_MAX_GENERATION;
}

static bool is_revision(const json_t *document) {
    json_t *archived = json_object_get(document, "archived");
    json_t *lock = json_object_get(document, "lock");
    return has_dialect(document, STORE_REVISION_DIALECT) &&
           is_string(json_object_get(document, "subject")) &&
           is_array_of(json_object_get(document, "parents"), is_reference) &&
           is_reference(json_object_get(document, "snapshot")) &&
           is_generation(json_object_get(document, "generation")) &&
           (!archived || json_is_true(archived)) && (!lock || is_lock(lock));
}

static bool is_lock_document(const json_t *document) {
    json_t *lock = json_object_get(document, "lock");
    return has_dialect(document, "vnd.fjs.lock") && json_is_object(lock) && is_lock(lock);
}

static bool is_priority(tenon_string text) {
    return text.size == 2 && text.data[0] == 'P' && text.data[1] >= '1' && text.data[1] <= '5';
}

static bool is_note(const json_t *document) {
    json_t *dependencies = json_object_get(document, "dependencies");
    json_t *priority = json_object_get(document, "priority");
    return has_dialect(document, "vnd.fjs.note") && is_string(json_object_get(document, "text")) &&
           (!dependencies || is_array_of(dependencies, is_string)) &&
           (!priority || is_priority(tenon_json_string(priority)));
}

store_error store_revision_parse(tenon_string bytes, store_revision *revision) {
    *revision = (store_revision){0};
    json_t *document;
    STORE_TRY(document_create(bytes, &document));
    if (!is_revision(document)) {
        json_decref(document);
        return STORE_FINE;
    }
    *revision = (store_revision){
        .document = document,
        .subject = tenon_json_string(json_object_get(document, "subject")),
        .snapshot = tenon_json_string(json_object_get(document, "snapshot")),
        .parents = json_object_get(document, "parents"),
        .lock = json_object_get(document, "lock"),
        .generation = (int64_t)json_number_value(json_object_get(document, "generation")),
        .archived = json_object_get(document, "archived"),
    };
    return STORE_FINE;
}

void store_revision_free(store_revision *revision) {
    json_decref(revision->document);
    *revision = (store_revision){0};
}

store_error store_dialect_type(tenon_string bytes, const char **mime_type) {
    json_t *document;
    STORE_TRY(document_create(bytes, &document));
    if (is_revision(document))
        *mime_type = "application/" STORE_REVISION_DIALECT "+json";
    else if (is_lock_document(document))
        *mime_type = "application/vnd.fjs.lock+json";
    else if (is_note(document))
        *mime_type = "application/vnd.fjs.note+json";
    json_decref(document);
    return STORE_FINE;
}
