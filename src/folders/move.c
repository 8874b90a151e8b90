/* move.c - whether moving or deleting an entry would get around a rule.
 *
 * A rule that is one name goes along with its entry, so most folders need no look inside.
 */
#include "internal.h"

#include <errno.h>

struct move {
    const tenon_call *call;
    const tenon_place *from, *to;
    char *culprit;
    tenon_file folder; /* which holds the entry at `before` */
    char before[TENON_PATH_MAX], after[TENON_PATH_MAX];
};

static int blame(const struct move *move, const char *path, int fault) {
    if (fault)
        tenon_path_follow(move->culprit, path);
    return fault;
}

static int check_entry(struct move *move, const char *name, enum tenon_file_type type);

static int visit(void *context, const tenon_folder_entry *entry) {
    struct move *move = context;
    if (tenon_should_stop(move->call))
        return ECANCELED;
    int fault = tenon_path_step(move->before, entry->name.data, entry->name.size);
    if (!fault && move->to)
        fault = tenon_path_step(move->after, entry->name.data, entry->name.size);
    if (!fault && tenon_place_hides(move->from, move->folder, move->before, entry->inode))
        return blame(move, move->before, TENON_FAULT_HIDDEN);
    if (!fault && move->to && tenon_path_is_hidden(move->to->folders, move->after))
        return blame(move, move->after, TENON_FAULT_HIDDEN);
    if (!fault)
        fault = check_entry(move, entry->name.data, entry->type);
    tenon_path_follow(move->before, "..");
    tenon_path_follow(move->after, "..");
    return fault;
}

static int look_inside(struct move *move, const char *name) {
    tenon_file outer = move->folder;
    int fault = tenon_entry_open(outer, name, TENON_OPEN_FOLDER, &move->folder);
    if (fault)
        blame(move, move->before, fault);
    else
        fault = tenon_folder_each(move->folder, visit, move);
    tenon_file_close(&move->folder);
    move->folder = outer;
    return fault;
}

static int check_entry(struct move *move, const char *name, enum tenon_file_type type) {
    const tenon_folders *folders = move->from->folders;
    int before = move->to ? tenon_rules_match(folders, move->before) : 0;
    int after = move->to ? tenon_rules_match(folders, move->after) : 0, gained = after & ~before;
    if ((before & RULE_SECRET) && !(after & RULE_SECRET))
        return blame(move, move->before, TENON_FAULT_SECRET);
    if ((gained & RULE_SECRET) || ((gained & RULE_ENV) && type != TENON_FILE_REGULAR))
        return blame(move, move->after, TENON_FAULT_SECRET);
    /* Whatever a link leads to would come to lie below its new name. */
    if ((gained & RULE_PROTECTED) || ((after & RULE_PARENT) && type == TENON_FILE_LINK))
        return blame(move, move->after, TENON_FAULT_PROTECTED);
    bool matters = folders->glob_count || ((before | after) & RULE_PARENT);
    return matters && type == TENON_FILE_FOLDER ? look_inside(move, name) : 0;
}

int tenon_place_check_move(const tenon_call *call, const tenon_place *from, const tenon_place *to,
                           char culprit[TENON_PATH_MAX]) {
    struct move move = {call, from, to, culprit, .folder = from->folder};
    tenon_path_follow(culprit, from->path);
    tenon_path_follow(move.before, from->path);
    tenon_path_follow(move.after, to ? to->path : "/");
    if (from->holds_hidden_file)
        return TENON_FAULT_HIDDEN;
    if (to && to->holds_hidden_file)
        return blame(&move, to->path, TENON_FAULT_HIDDEN);
    return check_entry(&move, from->name, from->info.type);
}
