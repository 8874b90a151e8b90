/* print.h - what a command says. Each returns `status`, unless printing fails. */
#ifndef TENON_CLI_PRINT_H
#define TENON_CLI_PRINT_H

#include <tenon/tenon.h>

/* One line on stderr. */
int tenon_complain(const tenon_program *program, const char *message, int status);

/* `text` on stdout. */
int tenon_print_take(const tenon_program *program, tenon_buffer *text, int status);

#endif
