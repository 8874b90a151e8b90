#include "cli/options/print.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int tenon_complain(const tenon_program *program, const char *message, int status) {
    fprintf(stderr, "%s: %s\n", program->name, message);
    return status;
}

int tenon_print_take(const tenon_program *program, tenon_buffer *text, int status) {
    tenon_string all = tenon_buffer_string(text);
    if (text->failed)
        status = tenon_complain(program, "out of memory", EXIT_FAILURE);
    else if (fwrite(all.data, 1, all.size, stdout) != all.size || fflush(stdout) != 0)
        status =
            errno == EPIPE ? EXIT_FAILURE : tenon_complain(program, strerror(errno), EXIT_FAILURE);
    tenon_buffer_free(text);
    return status;
}
