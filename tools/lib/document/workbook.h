/* workbook.h - the sheets and cells of an Excel workbook (.xlsx), as a stream. */
#ifndef TENON_LIB_WORKBOOK_H
#define TENON_LIB_WORKBOOK_H

#include <tenon/tenon.h>

/* A formula is the value that was stored with it. */
enum workbook_type {
    WORKBOOK_EMPTY,
    WORKBOOK_TEXT,
    WORKBOOK_NUMBER,  /* the shortest text that has all its digits: 42, -0.1, 1e+21 */
    WORKBOOK_DATE,    /* 2026-03-04, 2026-03-04T05:06:07, 05:06:07, or hours past 24: 36:00:00 */
    WORKBOOK_BOOLEAN, /* TRUE or FALSE */
    WORKBOOK_ERROR,   /* such as #DIV/0! */
};

typedef struct workbook_cell {
    enum workbook_type type;
    tenon_string text; /* valid UTF-8, followed by a NUL */
} workbook_cell;

/* What is passed lasts until the function returns. Each returns false to end the reading, which is
 * then a success. */
typedef struct workbook_visitor {
    /* Each sheet in order, even one with no rows. */
    bool (*sheet)(void *context, const char *name, bool is_hidden);

    /* Each row that has a value, with its number from 1. `cells` go from column A to the last
     * value, so `count` differs between rows. */
    bool (*row)(void *context, uint32_t number, const workbook_cell *cells, size_t count);
    void *context;
} workbook_visitor;

#endif
