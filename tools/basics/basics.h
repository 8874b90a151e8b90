/* basics.h - everyday tools: time, arithmetic, UUIDs and JSON. They read, and reach nothing else.
 */
#ifndef TENON_BASICS_H
#define TENON_BASICS_H

#include <tenon/tenon.h>

tenon_toolset basics_toolset(void);

#endif
