/* cache.h - the middleware that keeps the results of tools that declare themselves pure.
 *
 * The key is the decoded arguments, so spellings of one call share an entry. Errors are never kept.
 * Past its size, the entry that was used longest ago goes first.
 */
#ifndef TENON_RUN_CACHE_H
#define TENON_RUN_CACHE_H

#include <tenon/tenon.h>

/* Starts as {0}. */
typedef struct tenon_cache {
    json_t *entries; /* from key to packed result; jansson keeps them in order of insertion */
    size_t bytes;
} tenon_cache;

tenon_middleware tenon_cache_middleware(tenon_cache *cache);
void tenon_cache_free(tenon_cache *cache);

#endif
