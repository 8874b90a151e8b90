/* cell.h - from what a workbook stores in a cell to its value. */
#ifndef TENON_LIB_CELL_H
#define TENON_LIB_CELL_H

#include "document/workbook.h"

/* What a number format makes of a number. */
enum cell_format { CELL_NUMBER, CELL_DATE, CELL_TIME, CELL_DURATION };

/* `code` is empty for a format that is built in. */
enum cell_format document_cell_format(int id, const char *code);

/* `stored` is not empty, and is followed by a NUL. Returns the type of what was appended. */
enum workbook_type document_put_cell_number(tenon_buffer *out, tenon_string stored,
                                            enum cell_format format, bool counts_from_1904);

/* Appends a text, with the characters that are written as _x000D_ restored. */
void document_put_cell_text(tenon_buffer *out, tenon_string stored);

#endif
