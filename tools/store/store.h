/* store.h - blobs under their hashes, and named subjects with a history. */
#ifndef TENON_STORE_H
#define TENON_STORE_H

#include <tenon/tenon.h>

tenon_toolset store_toolset(void);

#endif
