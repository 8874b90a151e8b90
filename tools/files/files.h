/* files.h - reading, writing, editing and finding files beneath the allowed folders. */
#ifndef TENON_FILES_H
#define TENON_FILES_H

#include <tenon/tenon.h>

tenon_toolset files_toolset(void);

#endif
