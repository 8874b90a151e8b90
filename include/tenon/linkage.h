/* linkage.h - what each header puts around its declarations, so that C++ can link to them. */
#ifndef TENON_LINKAGE_H
#define TENON_LINKAGE_H

#ifdef __cplusplus
#define TENON_BEGIN_DECLS extern "C" {
#define TENON_END_DECLS }
#else
#define TENON_BEGIN_DECLS
#define TENON_END_DECLS
#endif

/* ISO C wants a declaration in every file, and this one may be compiled alone. */
struct tenon_call;

#endif
