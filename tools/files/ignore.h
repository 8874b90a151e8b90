/* ignore.h - the rules of .gitignore files, as git reads them.
 *
 * Rules form a stack, the last one read on top, since the last that matches decides. An int that
 * is returned is 0 or an errno.
 */
#ifndef FILES_IGNORE_H
#define FILES_IGNORE_H

#include <tenon/tenon.h>

#define FILES_IGNORE_FILE ".gitignore"
#define FILES_REPOSITORY ".git" /* a folder, or in a submodule or a work tree a file */

struct ignore_rule;

/* Adds the rules of the file in `folder`, whose path has `prefix` bytes with its slash. */
int files_add_rules(struct ignore_rule **rules, const tenon_place *top, tenon_file folder,
                    size_t prefix);

/* Ends the force of the rules so far, as the top of a repository does. */
int files_begin_repository(struct ignore_rule **rules);

/* Adds those of each folder from the allowed one down to the parent of `top`. */
int files_add_rules_above(struct ignore_rule **rules, const tenon_folders *folders,
                          const tenon_place *top);

/* Frees the rules that were added since the stack was `kept`. */
void files_drop_rules(struct ignore_rule **rules, const struct ignore_rule *kept);

/* The entry's name starts `name` bytes into its real path. */
bool files_is_ignored(const struct ignore_rule *rules, tenon_string path, size_t name,
                      bool is_folder);

#endif
