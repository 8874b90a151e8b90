/* process.h - running the programs that the user allowed, with no shell. */
#ifndef TENON_TOOLS_PROCESS_H
#define TENON_TOOLS_PROCESS_H

#include <tenon/tenon.h>

tenon_toolset process_toolset(void);

#endif
