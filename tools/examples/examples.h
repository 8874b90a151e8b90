/* examples.h - small tools for trying out a client. */
#ifndef TENON_EXAMPLES_H
#define TENON_EXAMPLES_H

#include <tenon/tenon.h>

tenon_toolset examples_toolset(void);

#endif
