/* sheets.h - the cells of a workbook that is open. */
#ifndef TENON_LIB_SHEETS_H
#define TENON_LIB_SHEETS_H

#include "document/workbook.h"
#include "package.h"

enum { SHEETS_MAX_COLUMNS = 16384 };

/* A failure is left in the package. */
void document_visit_sheets(const struct part *book, const workbook_visitor *visitor);

#endif
