/* lane.h - the line in which one toolset's calls wait for their turn, and then for a worker. */
#ifndef TENON_RUN_LANE_H
#define TENON_RUN_LANE_H

#include <stdlib.h>
#include <tenon/tenon.h>

#include "base/list.h"

/* A lane exists only while it has calls. */
struct lane {
    struct link link;
    const void *key;
    struct link in_line, ready;
    size_t turns, workers; /* how many calls have their turn, and how many of those a worker */
    bool exclusive;        /* the one turn is a writer's */
};

/* It is the state that order protects, and that may be in two registries under two mounts. */
static inline const void *lane_key(const tenon_toolset *toolset) {
    return toolset->state ? toolset->state : (const void *)toolset->tools;
}

static inline struct lane *lane_find(const struct link *lanes, const tenon_toolset *toolset) {
    LIST_EACH(link, lanes) {
        struct lane *lane = ITEM_OF(link, struct lane, link);
        if (lane->key == lane_key(toolset))
            return lane;
    }
    return NULL;
}

/* Takes the memory at `*spare`. */
static inline struct lane *lane_create(struct link *lanes, const tenon_toolset *toolset,
                                       struct lane **spare) {
    struct lane *lane = *spare;
    *spare = NULL;
    *lane = (struct lane){.key = lane_key(toolset)};
    list_init(&lane->in_line);
    list_init(&lane->ready);
    list_append(lanes, &lane->link);
    return lane;
}

static inline void lane_free_if_unused(struct lane *lane) {
    if (lane->turns || !list_is_empty(&lane->in_line))
        return;
    list_remove(&lane->link);
    free(lane);
}

static inline bool lane_take_turn(struct lane *lane, bool exclusive) {
    enum { MOST_TURNS = 32768 }; /* which only calls that are finished later can reach */
    if (lane->turns == MOST_TURNS || (lane->turns && (exclusive || lane->exclusive)))
        return false;
    lane->turns++;
    lane->exclusive = exclusive;
    return true;
}

#endif
