/* list.h - a ring of links that live inside their items. Adding and removing cost the same at any
 * length, and removing a link that is in no list does nothing. */
#ifndef TENON_LIST_H
#define TENON_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct link {
    struct link *previous, *next;
};

#define ITEM_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove `each`, but no other link. */
#define LIST_EACH(each, list)                                                                      \
    for (struct link *each = (list)->next, *each##_next = each->next; each != (list);              \
         each = each##_next, each##_next = each->next)

static inline void list_init(struct link *list) {
    list->previous = list->next = list;
}

static inline bool list_is_empty(const struct link *list) {
    return list->next == list;
}

static inline void list_append(struct link *list, struct link *link) {
    *link = (struct link){list->previous, list};
    list->previous->next = link;
    list->previous = link;
}

static inline void list_remove(struct link *link) {
    if (!link->next)
        return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (struct link){0};
}

#endif
