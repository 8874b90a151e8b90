/* pdf.h - PDF files, through poppler's programs. */
#ifndef TENON_LIB_PDF_H
#define TENON_LIB_PDF_H

#include <tenon/tenon.h>

/* Looks for one of them, such as pdftoppm. If it is missing, the clause in `error` says how to
 * install it. */
bool document_find_poppler(const char *name, char path[TENON_PATH_MAX], tenon_error *error);

/* Turns what one of them said as it failed into a clause with the cause, and what would work. */
void document_explain_poppler(tenon_error *error);

struct pdf_reading {
    const char *scan_advice;
    bool wants_much; /* so that a second process is worth starting for the later pages */
    bool is_scan;    /* set by the reading */
};

/* Passes the text to the `receive` of `plan`, which has all but a command. */
int document_read_pdf(const tenon_call *call, const tenon_child *plan, struct pdf_reading *reading,
                      tenon_error *error);

#endif
