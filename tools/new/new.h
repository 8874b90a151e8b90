/* new.h - the command that writes a project for a server of one's own. It has no tools. */
#ifndef TENON_NEW_H
#define TENON_NEW_H

#include <tenon/tenon.h>

tenon_toolset new_toolset(void);

#endif
