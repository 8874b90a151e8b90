/* show.h - the text of each answer. One that would pass --max-result is refused, never cut. */
#ifndef STORE_SHOW_H
#define STORE_SHOW_H

#include "storage.h"

#define STORE_SHOWS(renderer, type)                                                                \
    tenon_result renderer(tenon_call *call, type answer);                                          \
    TENON_RENDERER(renderer, type)

STORE_SHOWS(store_show_hash, store_hash);
STORE_SHOWS(store_show_piece, store_piece);
STORE_SHOWS(store_show_blobs, store_hashes);
STORE_SHOWS(store_show_heads, store_hashes);
STORE_SHOWS(store_show_history, store_hashes);
STORE_SHOWS(store_show_subjects, tenon_string);
STORE_SHOWS(store_show_summary, tenon_string);
STORE_SHOWS(store_show_imported, store_tally);
STORE_SHOWS(store_show_exported, store_tally);
STORE_SHOWS(store_show_checked, store_tally);

#endif
