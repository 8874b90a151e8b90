/* edit.h - changing one value in the text of a JSON file, and no other byte of it.
 *
 * A trip through a tree would round long numbers, respell escapes and lay everything out anew.
 */
#ifndef TENON_JSON_EDIT_H
#define TENON_JSON_EDIT_H

#include <tenon/tenon.h>

/* Appends `text`, with `value` at `path`: keys, ending in NULL. Objects that are missing on the way
 * are added, and new text follows the indentation and line ends of the old.
 *
 * `text` must be a valid object followed by a NUL, and whatever is on the way must be an object. */
void tenon_json_edit(tenon_buffer *out, tenon_string text, const char *const *path, json_t *value);

#endif
