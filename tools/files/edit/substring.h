/* substring.h - every place of one text in another, overlapping ones included, in linear time. */
#ifndef FILES_SUBSTRING_H
#define FILES_SUBSTRING_H

#include <tenon/tenon.h>

struct substring_search {
    tenon_string text, needle;
    uint32_t *borders;  /* for each start of the needle, the longest shorter one that ends it */
    size_t probes[2];   /* the two bytes of the needle that a place is first tried by */
    size_t at, matched; /* that much of the needle ends there */
};

/* The needle is not empty. False without memory. */
bool files_substring_begin(struct substring_search *search, tenon_string text, tenon_string needle);
void files_substring_free(struct substring_search *search);

/* Where the next match starts, or SIZE_MAX. */
size_t files_substring_next(struct substring_search *search);

#endif
