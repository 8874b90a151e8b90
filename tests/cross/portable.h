/* portable.h - read before a file of src/os/posix, this hides what only Linux has. The file then
 * compiles the code that macOS runs in its place. O_PATH stays, to stand in for O_SEARCH. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <uv.h>

#undef __linux__
#undef F_SETPIPE_SZ
#undef STATX_BTIME
#undef SYS_close_range
#undef SYS_pidfd_open
