/* explain.h - the words for each of the store's errors. */
#ifndef STORE_EXPLAIN_H
#define STORE_EXPLAIN_H

#include "fault.h"

tenon_result store_explain(tenon_call *call, store_error error);
TENON_ERROR_RENDERER(store_explain, store_error, error.fault != STORE_OK);

/* The same words, for a problem that a command goes on after. */
void store_warn(tenon_call *call, store_error problem);

/* Appends the hashes, with `separator` between them. */
void store_write_hashes(tenon_buffer *out, store_hashes hashes, char separator);

#endif
