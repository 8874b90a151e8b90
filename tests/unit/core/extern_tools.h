/* extern_tools.h - the state that extern_tools.c and traits.c share. */
#ifndef EXTERN_TOOLS_H
#define EXTERN_TOOLS_H

#include <tenon/tenon.h>

struct tally {
    int count;
};

#endif
