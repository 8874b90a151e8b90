/* revision.h - the revisions of MCP, and all that differs between them. */
#ifndef TENON_MCP_REVISION_H
#define TENON_MCP_REVISION_H

#include <tenon/tenon.h>

#define MCP_META(name) "io.modelcontextprotocol/" name

enum revision_feature {
    HAS_HANDSHAKE = 1 << 0, /* without one, each request names its revision */
    HAS_BATCHES = 1 << 1,
    HAS_NULL_ID = 1 << 2, /* for an error whose id is unknown; later it is left out */
    HAS_ANNOTATIONS = 1 << 3,
    HAS_PROGRESS_MESSAGE = 1 << 4,
    HAS_AUDIO = 1 << 5,
    HAS_TITLES = 1 << 6,
    HAS_STRUCTURE = 1 << 7,
    HAS_LINKS = 1 << 8,
    HAS_SERVER_DESCRIPTION = 1 << 9,
    HAS_COMPLETIONS = 1 << 10, /* the capability; the method is older */
    HAS_ENTRY_META = 1 << 11,
    HAS_ICONS = 1 << 12,
    HAS_FORMS = 1 << 16,
    HAS_FULL_FORMS = 1 << 17,

    SINCE_2025_03 = HAS_ANNOTATIONS | HAS_PROGRESS_MESSAGE | HAS_AUDIO | HAS_COMPLETIONS,
    SINCE_2025_06 =
        SINCE_2025_03 | HAS_TITLES | HAS_STRUCTURE | HAS_LINKS | HAS_FORMS | HAS_ENTRY_META,
    SINCE_2025_11 = SINCE_2025_06 | HAS_SERVER_DESCRIPTION | HAS_FULL_FORMS | HAS_ICONS,
};

#define REVISIONS(X)                                                                               \
    X(REVISION_2024_11, "2024-11-05", HAS_HANDSHAKE | HAS_NULL_ID)                                 \
    X(REVISION_2025_03, "2025-03-26", HAS_HANDSHAKE | HAS_NULL_ID | SINCE_2025_03 | HAS_BATCHES)   \
    X(REVISION_2025_06, "2025-06-18", HAS_HANDSHAKE | HAS_NULL_ID | SINCE_2025_06)                 \
    X(REVISION_2025_11, "2025-11-25", HAS_HANDSHAKE | SINCE_2025_11)                               \
    X(REVISION_2026_07, "2026-07-28", SINCE_2025_11)

#define AS_CONSTANT(constant, name, features) constant,
#define AS_NAME(constant, name, features) name,
#define AS_FEATURES(constant, name, features) features,

enum revision { REVISIONS(AS_CONSTANT) REVISION_COUNT, REVISION_BY_DEFAULT = REVISION_2025_11 };

static inline const char *revision_name(enum revision revision) {
    static const char *const names[] = {REVISIONS(AS_NAME)};
    return names[revision];
}

static inline bool revision_has(enum revision revision, enum revision_feature feature) {
    static const unsigned features[] = {REVISIONS(AS_FEATURES)};
    return features[revision] & feature;
}

/* Among those with a handshake, or those without. REVISION_COUNT if there is none. */
static inline enum revision revision_named(tenon_string name, bool with_handshake) {
    enum revision revision = 0;
    while (revision < REVISION_COUNT && (revision_has(revision, HAS_HANDSHAKE) != with_handshake ||
                                         !tenon_string_is(name, revision_name(revision))))
        revision++;
    return revision;
}

#endif
