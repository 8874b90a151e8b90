/* move.c - whether moving or deleting an entry would get around a rule.
 *
 * A move must leave every entry under the rules that it was under, which also lets it be taken
 * back. A rule that is one name goes along with its entry, so most folders need no look inside.
 */
#include "internal.h"

#include <errno.h>

struct move {
    tenon_call *call;
    const tenon_place *from, *to;
    bool rules_vary;     /* in ways that only a look at each entry can tell */
    const char *culprit; /* after a fault: the path that it is about */
    tenon_file folder;   /* which holds the entry at `before` */
    char before[TENON_PATH_MAX], after[TENON_PATH_MAX];
};

bool tenon_place_holds_hidden_file(const tenon_place *place) {
    return place->holds_hidden_file;
}

bool tenon_place_holds_allowed(const tenon_place *place) {
    for (size_t i = 0; i < place->folders->count; i++) {
        const tenon_folder *folder = tenon_folders_at(place->folders, i);
        if (tenon_path_beneath(folder->real, place->path) ||
            tenon_path_beneath(folder->given, place->path))
            return true;
    }
    return false;
}

static int blame(struct move *move, const char *path, int rules) {
    move->culprit = path;
    return rules & RULE_ANY_SECRET ? TENON_FAULT_SECRET : TENON_FAULT_PROTECTED;
}

static int check_entry(struct move *move, const char *name, enum tenon_file_type type);

static int visit(void *context, const tenon_folder_entry *entry) {
    struct move *move = context;
    int fault =
        tenon_should_stop(move->call) ? ECANCELED : tenon_path_step(move->before, entry->name);
    if (fault || (move->to && (fault = tenon_path_step(move->after, entry->name))))
        return fault;
    if (tenon_place_hides_entry(move->from, move->folder, move->before, entry->inode) ||
        (move->to && tenon_path_is_hidden(move->to->folders, move->after)))
        return TENON_FAULT_HIDDEN;
    if ((fault = check_entry(move, entry->name.data, entry->type)))
        return fault;
    tenon_path_up(move->before);
    if (move->to)
        tenon_path_up(move->after);
    return 0;
}

static int look_inside(struct move *move, const char *name) {
    tenon_file outer = move->folder;
    int fault = tenon_entry_open(outer, name, TENON_OPEN_FOLDER, &move->folder);
    if (!fault)
        fault = tenon_folder_each(move->folder, visit, move);
    tenon_file_close(&move->folder);
    move->folder = outer;
    return fault;
}

/* A key that is known only by its bytes is a secret wherever the user has not exposed it. */
static bool exposes_key(const struct move *move, const char *name) {
    bool is_key;
    return move->rules_vary && tenon_path_exposes_keys(move->from->folders, move->after) &&
           !tenon_path_exposes_keys(move->from->folders, move->before) &&
           (tenon_rules_find_key(move->from, move->folder, name, &is_key) || is_key);
}

static int approved(const tenon_place *place, int rules) {
    return place && (place->flags & TENON_FIND_APPROVED) ? rules : 0;
}

static int check_entry(struct move *move, const char *name, enum tenon_file_type type) {
    int before = move->to ? tenon_place_rules(move->from, move->before) : 0;
    int after = move->to ? tenon_place_rules(move->to, move->after) : 0;
    bool is_top = name == move->from->name;
    int changed = (before ^ after) & RULE_ANY;
    if (is_top && type == TENON_FILE_REGULAR) /* Finding it has judged these. */
        changed &= ~(RULE_ENV | approved(move->from, before) | approved(move->to, after));
    /* Whatever a link leads to would come to lie below its new name. */
    if (type == TENON_FILE_LINK)
        changed |= (is_top ? after : after & ~before) & (RULE_PARENT | RULE_ABOVE);

    if (changed & before & RULE_ANY)
        return blame(move, move->before, changed & before);
    if (changed)
        return blame(move, move->after, changed);
    if (type == TENON_FILE_REGULAR && !is_top && exposes_key(move, name))
        return blame(move, move->before, RULE_SECRET);
    bool matters = move->rules_vary || move->from->folders->hidden.count ||
                   move->from->hidden_file_is_linked ||
                   ((before | after) & (RULE_PARENT | RULE_ABOVE));
    return matters && type == TENON_FILE_FOLDER ? look_inside(move, name) : 0;
}

/* Without its link, what a rule covers by that name would be an ordinary file. */
static int check_links(struct move *move) {
    const tenon_place *from = move->from;
    struct link link;
    for (size_t at = 0; tenon_links_next(&from->links, &at, &link);) {
        if (!link.target || !tenon_path_within(link.name, from->path) ||
            tenon_path_beneath(link.target, from->path))
            continue;
        int rules = tenon_place_rules(from, link.name);
        if (rules)
            return blame(move, link.name, rules);
    }
    return 0;
}

static bool lifts_rules(const tenon_folders *folders) {
    for (size_t i = 0; i < folders->count; i++)
        if (folders->allowed[i].lifted)
            return true;
    return folders->exposed.count;
}

int tenon_place_check_move(tenon_call *call, const tenon_place *from, const tenon_place *to,
                           const char **refusal) {
    struct move move = {call, from, to, to && lifts_rules(to->folders), .folder = from->folder};
    tenon_path_copy(move.before, from->path);
    tenon_path_copy(move.after, to ? to->path : "");
    move.culprit = move.before;
    int fault = from->holds_hidden_file || (to && to->holds_hidden_file) ? TENON_FAULT_HIDDEN
                                                                         : check_links(&move);
    if (!fault)
        fault = check_entry(&move, from->name, from->info.type);
    if (fault < 0)
        *refusal = tenon_move_refusal(call, from->path, move.culprit, fault);
    return fault;
}
