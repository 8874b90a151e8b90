/* file.h - what libtenon needs of files, beyond <tenon/file.h>. */
#ifndef TENON_OS_FILE_H
#define TENON_OS_FILE_H

#include <tenon/tenon.h>

/* The describing functions, with the system's own account too. */
int tenon_file_describe_natively(tenon_file file, tenon_file_info *info, tenon_native_info *native);
int tenon_entry_describe_natively(tenon_file folder, const char *name, tenon_file_info *info,
                                  tenon_native_info *native);

/* Swaps two entries of one folder at once, or fails with ENOTSUP. */
int tenon_entry_exchange(tenon_file folder, const char *one, const char *other);

#endif
