/* toolsets.h - tenon's own toolsets, for serving beside yours.
 *
 * They link through the package tenon-toolsets, whose description names those that were built.
 * Each brings its options and commands along, and has a page such as tenon-files(7).
 */
#ifndef TENON_TOOLSETS_H
#define TENON_TOOLSETS_H

#include <tenon/tenon.h>

TENON_BEGIN_DECLS

tenon_toolset files_toolset(void);
tenon_toolset store_toolset(void);
tenon_toolset basics_toolset(void);
tenon_toolset process_toolset(void);
tenon_toolset web_toolset(void);
tenon_toolset examples_toolset(void);

TENON_END_DECLS

#endif
